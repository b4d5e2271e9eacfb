import type { TabInfo } from '../../core/tabs.ts';
import { clip } from '../../core/text.ts';
import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { REPLY_LIMIT } from '../reply-limit.ts';

export const listTabs = defineTool({
  name: 'listTabs',
  description: 'Lists the lane\'s tabs, popups included. The lane "orphan" holds those that the person opened.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: { lane },
  async run({ lane }, { system, waiting }) {
    const tabs = await system.askLane<(TabInfo & { current: boolean })[]>(
      lane,
      (reply) => ({ type: 'ask.listTabs', reply }),
      waiting,
    );
    // The longest addresses and titles are shortened until the whole list fits.
    for (let room = REPLY_LIMIT; ; room = Math.floor(room / 2)) {
      const text = JSON.stringify(
        tabs.map((tab) => ({ ...tab, url: clip(tab.url, room), title: clip(tab.title, room) })),
      );
      if (text.length <= REPLY_LIMIT || room < 32) return text;
    }
  },
});
