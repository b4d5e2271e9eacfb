import { fault, PillionError } from '../fault.ts';
import type { Step } from './step.ts';

type Field = Exclude<keyof Step, 'do'>;

interface Rule {
  /** Whether the verb takes a ref, a selector or a point. */
  target?: 'needed' | 'optional';
  needs?: Field[];
  /** Exactly one of these groups. */
  either?: Field[][];
  /** At least one of these. */
  some?: Field[];
  may?: Field[];
}

const TARGETS: Field[][] = [['ref'], ['selector'], ['x', 'y']];
const POINTER: Rule = { target: 'needed', may: ['modifiers'] };
const RULES: Record<Step['do'], Rule> = {
  click: POINTER,
  dblclick: POINTER,
  rightclick: POINTER,
  hover: POINTER,
  tap: POINTER,
  fill: { target: 'needed', either: [['text'], ['secret']] },
  type: { target: 'optional', either: [['text'], ['secret']] },
  press: { target: 'optional', needs: ['text'], may: ['modifiers'] },
  select: { target: 'needed', needs: ['values'] },
  check: { target: 'needed' },
  uncheck: { target: 'needed' },
  upload: { target: 'needed', needs: ['values'] },
  drag: { target: 'needed', either: [['to'], ['dx', 'dy']] },
  scroll: { target: 'optional', some: ['dx', 'dy', 'ref', 'selector'] },
  dialog: { needs: ['accept'], may: ['text'] },
  download: { target: 'optional', either: [...TARGETS, ['url']], may: ['saveTo', 'timeoutSeconds'] },
  emulate: { some: ['width', 'height', 'mobile', 'colorScheme', 'offline'] },
  wait: { either: [['text'], ['selector'], ['expression']], may: ['gone', 'timeoutSeconds'] },
};

export const WAIT_SECONDS = 10;
export const DOWNLOAD_SECONDS = 50;
const SIDE = { least: 100, most: 8000 };

/** Refuses a list of steps in which any lacks a field or has one too many, so that none of it runs. */
export function checkSteps(steps: Step[]): void {
  for (const [index, step] of steps.entries()) {
    const { target, needs = [], either = [], some = [], may = [] } = RULES[step.do];
    const known = [...new Set([...(target ? TARGETS.flat() : []), ...needs, ...either.flat(), ...some, ...may])];
    const problem = problemOf(step, known);
    if (!problem) continue;
    const next = `correct it, as no step has run; ${step.do} takes ${known.join(', ')}`;
    throw new PillionError(fault('BAD_ARGUMENT', `step ${index + 1} (${step.do}): ${problem}`, next));
  }
}

/** How long a step may wait of its own accord. */
export function secondsOf({ do: verb, timeoutSeconds }: Step): number {
  return timeoutSeconds ?? (verb === 'wait' ? WAIT_SECONDS : verb === 'download' ? DOWNLOAD_SECONDS : 0);
}

function problemOf(step: Step, known: Field[]): string | undefined {
  const { target, needs = [], either, some } = RULES[step.do];
  const has = (field: Field) => step[field] !== undefined;
  const choice = (groups: Field[][], needed: boolean) => {
    const [first, second] = groups.flatMap((group) => group.find(has) ?? []);
    if (second) return `${first} and ${second} exclude each other`;
    return needed && !first ? `needs ${groups.map((group) => group.join('/')).join(' or ')}` : undefined;
  };
  const stray = (Object.keys(step) as Field[]).find((field) => has(field) && !['do', ...known].includes(field));
  if (stray) return `${stray} does not belong here`;
  const missing = needs.find((field) => !has(field));
  if (missing) return `needs ${missing}`;
  if (has('x') !== has('y')) return 'needs both x and y';
  if (some && !some.some(has)) return `needs ${some.join(' or ')}`;
  return (target && choice(TARGETS, target === 'needed')) ?? (either && choice(either, true)) ?? badValue(step);
}

function badValue(step: Step): string | undefined {
  const worded: Field[] = [
    'ref',
    'selector',
    'to',
    'url',
    'expression',
    'secret',
    ...(step.do === 'wait' ? ['text' as const] : []),
  ];
  const empty = worded.find((field) => step[field]?.toString().trim() === '');
  if (empty) return `${empty} is empty`;
  if (step.do === 'press' && step.text === '') return 'text is empty';
  const fits = (side = 0) => side === 0 || (Number.isInteger(side) && side >= SIDE.least && side <= SIDE.most);
  const side = (['width', 'height'] as const).find((field) => !fits(step[field]));
  return side && `${side} must be a whole number from ${SIDE.least} to ${SIDE.most}, or 0 for the window's own`;
}
