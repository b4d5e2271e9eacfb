import type { Fault } from '../fault.ts';
import type { CallPolicy } from '../guards/call-policy.ts';
import type { OpenDialog } from '../tabs.ts';
import type { CallTraits } from '../tools/call-traits.ts';
import type { pageToolDeclarations } from '../tools/declarations.ts';

type Declarations = typeof pageToolDeclarations;
export type PageTool = keyof Declarations;

/** The arguments that each page tool's handler is given. Only types are imported here, so the worker loads no zod. */
export type PageArguments = {
  [Tool in PageTool]: Omit<ReturnType<NonNullable<Declarations[Tool]['prepare']>>, 'lane' | 'tab'>;
};

export interface PageCall<Tool extends PageTool = PageTool> {
  kind: 'page';
  tool: Tool;
  args: PageArguments[Tool];
  tab?: string;
  timeoutSeconds: number;
  /** Where files may be read and written. Relative paths start at the first. */
  folders: string[];
  traits: CallTraits;
  policy: CallPolicy;
}

/** A page tool's result. `head` is the report's first lines, to which the supervisor adds its own. */
export interface PageOutcome {
  /** A failure's line comes first in the reply, and the rest follows it. */
  fault?: Fault;
  head: string[];
  /** All that follows the head, starting with `page` or `changes` for a report. */
  body?: string;
  image?: { data: string; mimeType: string };
  /** For a tool that answers in JSON: the result. `dialog` and `notices` then take the place of the head. */
  json?: string;
  dialog?: OpenDialog;
  notices?: string[];
}
