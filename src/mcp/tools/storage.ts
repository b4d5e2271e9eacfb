import * as z from 'zod';
import { fault, PillionError } from '../../core/fault.ts';
import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';
import { some } from '../render-returned.ts';
import { REPLY_LIMIT } from '../reply-limit.ts';
import { saveResult } from '../save-result.ts';

const FIELDS = ['url', 'cookies', 'path'] as const;
/** What each verb takes. It needs all but `url`. */
const TAKES = { cookies: ['url'], setCookies: ['cookies', 'url'], save: ['path', 'url'], load: ['path'] };

export const storage = defineTool({
  name: 'storage',
  description:
    "Gives or sets the lane's cookies, or saves or loads them with localStorage as a Playwright storage state at path. url: only this site. A cookie is {name, value, url or domain, ...}.",
  annotations: { destructiveHint: true, openWorldHint: false },
  input: {
    lane,
    do: z.enum(['cookies', 'setCookies', 'save', 'load']),
    url: z.string().optional(),
    cookies: z.array(z.looseObject({})).min(1).max(1000).optional(),
    path: z.string().min(1).optional(),
  },
  deadlineSeconds: pageDeadline,
  async run(args, context) {
    const takes = TAKES[args.do];
    const wrong = FIELDS.find((field) =>
      args[field] === undefined ? field !== 'url' && takes.includes(field) : !takes.includes(field),
    );
    if (wrong) {
      const what = `${wrong}: ${args[wrong] === undefined ? 'is required' : 'does not belong here'}`;
      throw new PillionError(fault('BAD_ARGUMENT', what, `correct it; ${args.do} takes ${takes.join(', ')}`));
    }
    const result = await askPage('storage', args, context);
    const { outcome, handoff, postCall } = result;
    if (outcome.json === undefined) return renderPage(result);
    const told = { handoff, notices: some([...postCall.notices, ...(outcome.notices ?? [])]) };
    const text = JSON.stringify({ ...JSON.parse(outcome.json), ...told });
    if (text.length <= REPLY_LIMIT) return text;
    const cut = 'there are too many cookies for a reply, and all are in the file; url narrows them';
    return JSON.stringify({ savedTo: await saveResult(context, outcome.json), cut, ...told });
  },
});
