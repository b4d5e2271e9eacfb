import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { System } from '../actors/system.ts';
import { fault, PillionError } from '../core/fault.ts';
import type { CallPolicy } from '../core/guards/call-policy.ts';
import type { Rules } from '../core/guards/rules.ts';
import { quote } from '../core/text.ts';
import { authorize } from './authorize.ts';

export interface ToolContext {
  system: System;
  /** For `system.ask`: the tool's deadline, and the client's cancellation. */
  waiting: { deadlineMs: number; signal: AbortSignal };
  /** What this client's flags forbid. */
  rules: Rules;
  /** What this call is held to, by those and its lane's. */
  policy: CallPolicy;
  /** Where files may be read and written. Relative paths start at the first. */
  folders: [string, ...string[]];
}

export interface ToolReply {
  text: string;
  image?: { data: string; mimeType: string };
  isError?: boolean;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: Shape;
  deadlineSeconds?: (args: z.infer<z.ZodObject<Shape>>) => number;
  run(args: z.infer<z.ZodObject<Shape>>, context: ToolContext): Promise<string | ToolReply>;
}

export interface Tool extends Pick<Definition<never>, 'name' | 'description' | 'annotations'> {
  schema: z.ZodObject;
  call(
    args: Record<string, unknown>,
    signal: AbortSignal,
    context: Omit<ToolContext, 'waiting' | 'policy'>,
  ): Promise<ToolReply>;
}

/** A tool as one declared value. Its arguments are checked before `run` sees them. */
export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, description, annotations, input, deadlineSeconds = () => 45, run } = definition;
  const schema = z.strictObject(input);
  return {
    name,
    description,
    annotations,
    schema,
    async call(given, signal, context) {
      // Some clients send null for each optional argument that the model left out.
      const present = Object.entries(given).filter(([key, value]) => value !== null || !(key in input));
      const { success, data: args, error } = schema.safeParse(Object.fromEntries(present), { reportInput: true });
      if (!success) throw badArguments(name, Object.keys(input), error.issues);
      const reply = await authorize(name, args, { ...context, signal }, (policy, signal) =>
        run(args, { ...context, policy, waiting: { signal, deadlineMs: deadlineSeconds(args) * 1000 } }),
      );
      return typeof reply === 'string' ? { text: reply } : reply;
    },
  };
}

function badArguments(tool: string, known: string[], issues: z.core.$ZodIssue[]): PillionError {
  const problems = issues.slice(0, 5).map((issue) => {
    if (issue.code === 'unrecognized_keys')
      return `unknown argument ${issue.keys
        .slice(0, 5)
        .map((key) => quote(key, 60))
        .join(', ')}`;
    return `${issue.path.join('.')}: ${issue.input === undefined ? 'is required' : issue.message}`;
  });
  return new PillionError(
    fault('BAD_ARGUMENT', problems.join('; '), `correct it; ${tool} takes ${known.join(', ') || 'no arguments'}`),
  );
}
