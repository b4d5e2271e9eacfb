import * as z from 'zod';
import { clip } from '../../core/text.ts';
import { lane } from '../../core/tools/arguments.ts';
import { onlyLooks } from '../../core/tools/call-traits.ts';
import { defineTool, REPLY_LIMIT } from '../define-tool.ts';

export const listTabs = defineTool({
  name: 'listTabs',
  description: 'Lists the lane\'s tabs, popups included. The lane "orphan" holds those that the person opened.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: { lane },
  traits: onlyLooks,
  async run({ lane }, { machines, deadline }) {
    const tabs = await machines.askLane(lane, { type: 'ask.listTabs' }, deadline);
    // The longest addresses and titles are shortened until the whole list fits.
    for (let room = REPLY_LIMIT; ; room = Math.floor(room / 2)) {
      const shortened = tabs.map((tab) => ({ ...tab, url: clip(tab.url, room), title: clip(tab.title, room) }));
      const text = JSON.stringify(shortened);
      if (text.length <= REPLY_LIMIT || room < 32) return text;
    }
  },
});

export const closeTabs = defineTool({
  name: 'closeTabs',
  description: "Closes these tabs. Ids that are not the lane's are skipped.",
  annotations: { idempotentHint: true, openWorldHint: false },
  input: { lane, tabs: z.array(z.string().trim()).max(1000) },
  aliases: { tab: 'tabs' },
  traits: onlyLooks,
  run: async ({ lane, tabs }, { machines, deadline }) =>
    JSON.stringify(await machines.askLane(lane, { type: 'ask.closeTabs', tabs }, deadline)),
});

export const closeAllTabs = defineTool({
  name: 'closeAllTabs',
  description: "Closes all the lane's tabs and keeps the lane.",
  annotations: { idempotentHint: true, openWorldHint: false },
  input: { lane },
  traits: onlyLooks,
  async run({ lane }, { machines, deadline }) {
    const { closed } = await machines.askLane(lane, { type: 'ask.closeTabs' }, deadline);
    return JSON.stringify({ closed });
  },
});
