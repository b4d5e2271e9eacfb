export type Flags = Record<string, string | boolean | (string | boolean)[] | undefined>;

export interface Command {
  name: string;
  summary: string;
  /** `value` and `meaning` are for the help. */
  flags?: Record<string, { type: 'boolean' | 'string'; multiple?: boolean; value?: string; meaning: string }>;
  /** What may follow the command's name, as the help shows it. */
  operands?: string;
  /** Each command loads only its own code, which keeps the relay's start fast. `run` may return an exit code. */
  load(): Promise<{ run(flags: Flags, operands: string[]): Promise<number | undefined> }>;
}

/** A mistake in the command line, which gives exit code 2. */
export class UsageError extends Error {}
