import * as z from 'zod';
import { codedError } from '../fault.ts';
import { parseJson } from '../json-line.ts';
import { moveOf } from '../page/address.ts';
import { LEVELS, TRAFFIC_TYPES } from '../page/log-filters.ts';
import { act } from './act.ts';
import { lane, offset, query, ref, saveTo, tab, word } from './arguments.ts';
import { onlyLooks, readsLog } from './call-traits.ts';
import { definePageTool } from './define-page-tool.ts';

const MAX_TEXT = 1_000_000;
const STORAGE_FIELDS = ['url', 'cookies', 'path'] as const;
/** The fields that each value of storage's `do` accepts. All of them but `url` are required. */
const STORAGE_TAKES = { cookies: ['url'], setCookies: ['cookies', 'url'], save: ['path', 'url'], load: ['path'] };

/** Every page tool, in the order of `tools/list`. Each has a handler, listed in workers/cdp/tools/tool-runner.ts. */
export const pageToolDeclarations = {
  navigate: definePageTool({
    description: 'Opens a page, and reports it as observe does.',
    annotations: { destructiveHint: false, openWorldHint: true },
    input: { lane, url: z.string().describe('Or back, forward, reload, hardReload'), tab, query },
    traits: ({ url }) => ({
      mutates: false,
      ...(moveOf(url) ? { revisits: true } : { opens: url }),
      causesRequests: true,
      loadsPages: true,
    }),
  }),

  observe: definePageTool({
    description:
      "Reports what is on the page, with refs (e12) to act on. A long page is cut: search it with query. Quoted text is the page's own.",
    annotations: { openWorldHint: true },
    input: {
      lane,
      tab,
      mode: z
        .enum(['page', 'viewport', 'changes'])
        .default('page')
        .describe('Default page; changes: since the last report'),
      query,
      ref: ref.describe('Only this subtree'),
      offset,
      includeHidden: z.boolean().optional(),
      saveTo,
    },
    traits: onlyLooks,
  }),

  act,

  read: definePageTool({
    description:
      "Gives the visible text of a page or PDF, with tables, code and link addresses but no refs. A long page is cut: search it with query. What is inside the fence is the page's own.",
    annotations: { openWorldHint: true },
    input: {
      lane,
      tab,
      format: z
        .enum(['markdown', 'text', 'html'])
        .default('markdown')
        .describe('Default markdown. html includes what is hidden'),
      ref: ref.describe('Only this element'),
      selector: z.string().trim().min(1, 'is empty').max(2000).optional().describe('Only what matches this CSS'),
      query,
      offset,
      saveTo,
    },
    traits: onlyLooks,
  }),

  screenshot: definePageTool({
    description: 'A picture of the viewport. observe and read cost less.',
    annotations: { openWorldHint: true },
    input: {
      lane,
      tab,
      ref: ref.describe('Only this element'),
      fullPage: z.boolean().optional(),
      marks: z.boolean().optional().describe("Draw the controls' refs"),
      format: z
        .enum(['jpeg', 'png', 'pdf'])
        .optional()
        .describe("Default: saveTo's ending, else jpeg. A pdf is always saved"),
      saveTo: saveTo.describe('Write it, at full size, to this file'),
    },
    traits: onlyLooks,
    prepare(args) {
      const byEnding = (['png', 'pdf'] as const).find((ending) => args.saveTo?.toLowerCase().endsWith(`.${ending}`));
      return { ...args, format: args.format ?? byEnding ?? 'jpeg' };
    },
  }),

  evaluate: definePageTool({
    description:
      'Runs JavaScript in the page and returns its last value as JSON. A promise is awaited (30 s at most); a function is called.',
    annotations: { openWorldHint: true },
    input: {
      lane,
      expression: z.string().trim().min(1, 'is empty').max(MAX_TEXT),
      tab,
      ref: ref.describe('The element to pass to the function, in its own frame'),
    },
    aliases: { code: 'expression', script: 'expression', function: 'expression', source: 'expression' },
    traits: () => ({ mutates: false, evaluates: true }),
  }),

  traffic: definePageTool({
    description:
      'Lists the tab\'s requests, with credentials redacted. match: words of the URL, a method or a status. request: "r3", with its headers and bodies. saveTo: a HAR file.',
    annotations: { openWorldHint: true },
    input: {
      lane,
      tab,
      match: z.string().max(500).optional(),
      type: word(TRAFFIC_TYPES).optional(),
      request: z.string().trim().optional(),
      clear: z.boolean().optional(),
      saveTo: z.string().min(1).optional(),
    },
    traits: readsLog,
  }),

  console: definePageTool({
    description: "Lists the tab's console messages and uncaught errors, of this level and worse.",
    annotations: { readOnlyHint: true, openWorldHint: true },
    input: {
      lane,
      tab,
      level: word(LEVELS, { warn: 'warning', log: 'info' }).optional(),
      clear: z.boolean().optional(),
    },
    traits: readsLog,
  }),

  pageTools: definePageTool({
    description: "Lists the page's WebMCP tools, or calls the one named with input (a JSON object, as text).",
    annotations: { openWorldHint: true },
    input: {
      lane,
      tab,
      name: z.string().min(1).optional(),
      input: z.string().max(MAX_TEXT).optional(),
    },
    // Some clients turn text that holds JSON into its value.
    normalize: (given) => (given.input instanceof Object ? { ...given, input: JSON.stringify(given.input) } : given),
    traits: ({ name, input }) => ({
      mutates: name !== undefined && "calling a page's tool",
      invokes: name === undefined ? undefined : { name, input: JSON.stringify(parseInput(input)) },
      causesRequests: name !== undefined,
    }),
    prepare({ input: text, ...args }, { PILLION_WEBMCP: enabled }) {
      const input = parseInput(text);
      const problem = !input ? 'is not a JSON object' : text && !args.name ? 'needs a name' : undefined;
      if (problem) throw codedError('BAD_ARGUMENT', `input: ${problem}`, 'give a name, and input such as {"id": 3}');
      return { ...args, input, enabled };
    },
  }),

  storage: definePageTool({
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
    aliases: { action: 'do' },
    traits: (args) => ({
      mutates: args.do !== 'cookies' && args.do !== 'save' && 'writing to storage',
      spansOrigins: true,
    }),
    bareJson: { cut: 'there are too many cookies for a reply, and all are in the file; url narrows them' },
    prepare(args) {
      const takes = STORAGE_TAKES[args.do];
      const wrong = STORAGE_FIELDS.find((field) =>
        args[field] === undefined ? field !== 'url' && takes.includes(field) : !takes.includes(field),
      );
      if (!wrong) return args;
      const what = `${wrong}: ${args[wrong] === undefined ? 'is required' : 'does not belong here'}`;
      throw codedError('BAD_ARGUMENT', what, `correct it; ${args.do} takes ${takes.join(', ')}`);
    },
  }),
};

function parseInput(text: string | undefined): object | undefined {
  return parseJson(z.record(z.string(), z.unknown()), text?.trim() || '{}');
}
