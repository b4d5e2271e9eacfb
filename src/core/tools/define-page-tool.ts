import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type * as z from 'zod';
import type { PillionError } from '../fault.ts';
import type { Settings } from '../settings.ts';
import type { CallTraits } from './call-traits.ts';

/** How long a call may take unless its tool says otherwise. Most clients give up after 60 s. */
export const CALL_SECONDS = 50;

export type Parsed<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

/** All that Pillion knows about a tool, apart from how to run it. */
export interface ToolDeclaration<Shape extends z.ZodRawShape> {
  description: string;
  annotations: ToolAnnotations;
  input: Shape;
  /** Other names that models give its arguments. They are accepted, but not published. */
  aliases?: Record<string, string>;
  /** Rewrites the unchecked arguments where what they mean depends on one another. */
  normalize?(given: Record<string, unknown>): Record<string, unknown>;
  /** The error for a value deep inside an argument, if the tool can say more than where it is. */
  errorAt?(path: PropertyKey[], problem: string, given: Record<string, unknown>): PillionError | undefined;
  traits(args: Parsed<Shape>): CallTraits;
  /** The call's deadline, if `CALL_SECONDS` does not suit it. */
  seconds?(args: Parsed<Shape>): number;
}

export interface PageToolDeclaration<Shape extends z.ZodRawShape, Args> extends ToolDeclaration<Shape> {
  /** Checks what the schema cannot express, and returns the arguments for the handler. */
  prepare?(args: Parsed<Shape>, settings: Settings): Args;
  /** If present, the tool's JSON result is the whole reply. `cut` is what to say when it goes to a file instead. */
  bareJson?: { cut: string };
}

/** Declares a tool that runs in the CDP worker. The type of its handler's arguments is inferred from this. */
export function definePageTool<Shape extends z.ZodRawShape, Args = Parsed<Shape>>(
  declaration: PageToolDeclaration<Shape, Args>,
): PageToolDeclaration<Shape, Args> {
  return declaration;
}
