import { faultOf } from '../../core/fault.ts';

/** One line of the doctor's report. Only a `FAIL` would stop Pillion from working. */
export interface Finding {
  level: 'ok' | 'warn' | 'FAIL';
  topic: string;
  what: string;
  fix?: string;
}

export function ok(topic: string, what: string): Finding {
  return { level: 'ok', topic, what };
}

export function warning(topic: string, what: string, fix: string): Finding {
  return { level: 'warn', topic, what, fix };
}

export function problem(topic: string, what: string, fix: string): Finding {
  return { level: 'FAIL', topic, what, fix };
}

/** Reports an error as an agent would get it. `fix` replaces a next step that only says to run the doctor. */
export function problemFrom(topic: string, error: unknown, fix?: string): Finding {
  const { what, next } = faultOf(error);
  return problem(topic, what, fix && next.includes('pillion doctor') ? fix : next);
}

export function findingText({ level, topic, what, fix }: Finding): string {
  const head = `${level.padEnd(6)}${topic.padEnd(12)}`;
  return `${head}${what}${fix ? `\n${' '.repeat(head.length)}fix: ${fix}` : ''}`;
}
