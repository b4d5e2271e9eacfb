import * as z from 'zod';
import { fault, PillionError } from '../fault.ts';
import { lane } from './arguments.ts';
import { definePageTool } from './define-page-tool.ts';

const FIELDS = ['url', 'cookies', 'path'] as const;
/** The fields that each value of `do` accepts. All of them but `url` are required. */
const TAKES = { cookies: ['url'], setCookies: ['cookies', 'url'], save: ['path', 'url'], load: ['path'] };

export const storage = definePageTool({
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
  traits: (args) => ({ mutates: args.do !== 'cookies' && args.do !== 'save' && 'writing to storage' }),
  prepare(args) {
    const takes = TAKES[args.do];
    const wrong = FIELDS.find((field) =>
      args[field] === undefined ? field !== 'url' && takes.includes(field) : !takes.includes(field),
    );
    if (!wrong) return args;
    const what = `${wrong}: ${args[wrong] === undefined ? 'is required' : 'does not belong here'}`;
    throw new PillionError(fault('BAD_ARGUMENT', what, `correct it; ${args.do} takes ${takes.join(', ')}`));
  },
});
