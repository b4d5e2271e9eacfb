import * as z from 'zod';
import type { Machines } from '../actors/machines.ts';
import { Deadline } from '../core/deadline.ts';
import { PillionError } from '../core/fault.ts';
import { type CallPolicy, judgeCall } from '../core/guards/call-policy.ts';
import type { Rules } from '../core/guards/rules.ts';
import type { Mask } from '../core/secrets/mask.ts';
import type { Settings } from '../core/settings.ts';
import type { CallTraits } from '../core/tools/call-traits.ts';
import { CALL_SECONDS, type Parsed, type ToolDeclaration } from '../core/tools/define-page-tool.ts';
import { argumentParser } from '../core/tools/parse-arguments.ts';
import type { Results } from './results.ts';

/** The most characters in any reply. */
export const REPLY_LIMIT = 24_000;

/** What the server knows about the client that calls. */
export interface Caller {
  machines: Pick<Machines, 'ask' | 'askLane' | 'accessTo' | 'checkClock'>;
  settings: Settings;
  /** The guards that the client's flags set. */
  rules: Rules;
  /** Where files may be read and written. Relative paths start at the first. */
  folders: [string, ...string[]];
  results: Results;
  mask: Mask;
}

export interface ToolContext extends Caller {
  deadline: Deadline;
  traits: CallTraits;
  /** The restrictions on this call, from its client's rules and its lane's. */
  policy: CallPolicy;
}

export interface ToolReply {
  text: string;
  image?: { data: string; mimeType: string };
  isError?: boolean;
}

interface Definition<Shape extends z.ZodRawShape> extends ToolDeclaration<Shape> {
  name: string;
  /** It runs even if the client's settings are invalid, so that it can say what is wrong. */
  diagnoses?: boolean;
  /** It waits for the person's answer, which only one call gets. */
  waitsForPerson?: boolean;
  run(args: Parsed<Shape>, context: ToolContext): Promise<string | ToolReply>;
}

export interface Tool
  extends Pick<Definition<never>, 'name' | 'description' | 'annotations' | 'diagnoses' | 'waitsForPerson'> {
  traits(args: never): CallTraits;
  schema: z.ZodObject;
  call(args: Record<string, unknown>, cancellation: AbortSignal, caller: Caller): Promise<ToolReply>;
}

/** Makes a tool. Each call has its arguments checked, passes the guards and gets its deadline before `run` sees it. */
export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, description, annotations, input, traits: traitsOf, seconds = () => CALL_SECONDS, run } = definition;
  const schema = z.strictObject(input);
  const parse = argumentParser(name, schema, definition);
  return {
    name,
    description,
    annotations,
    diagnoses: definition.diagnoses,
    waitsForPerson: definition.waitsForPerson,
    schema,
    traits: traitsOf,
    async call(given, cancellation, caller) {
      const args = parse(given);
      const { machines, rules } = caller;
      const traits = traitsOf(args);
      machines.checkClock();
      const access = machines.accessTo('lane' in args ? String(args.lane) : undefined);
      const verdict = judgeCall({ tool: name, traits, client: rules, ...access });
      if ('refusal' in verdict) throw new PillionError(verdict.refusal);

      const work = (deadline: Deadline) => run(args, { ...caller, ...verdict, traits, deadline });
      const reply = await Deadline.run(seconds(args), work, cancellation);
      return typeof reply === 'string' ? { text: reply } : reply;
    },
  };
}
