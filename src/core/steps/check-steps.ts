import { codedError, type PillionError } from '../fault.ts';
import { type StepField, TARGET_FIELDS } from './define-step.ts';
import { definitionOf, fieldsOf, type Step, type StepName } from './definitions.ts';

const MAX_TIMES = 100;
const MAX_DESCRIPTION = 2000;
const NEVER_EMPTY: StepField[] = ['ref', 'target', 'selector', 'to', 'url', 'expression', 'secret'];

/** Refuses a list of steps in which any lacks a field or has one too many, so that none of it runs. */
export function checkSteps(steps: Step[]): void {
  for (const [index, step] of steps.entries()) {
    const problem = problemOf(step, fieldsOf(step.do));
    if (problem) throw badStep(index, step.do, problem);
  }
}

/** The error for a step that cannot run as it is written. `name` is absent if it is no step's. */
export function badStep(index: number, name: StepName | undefined, problem: string): PillionError {
  const takes = name ? `${name} takes ${fieldsOf(name).join(', ')}` : 'a step is like {"do":"click","ref":"e1"}';
  const what = `step ${index + 1}${name ? ` (${name})` : ''}: ${problem}`;
  return codedError('BAD_ARGUMENT', what, `correct it, as no step has run; ${takes}`);
}

function problemOf(step: Step, known: StepField[]): string | undefined {
  const { target, required = [], oneOf, anyOf, check } = definitionOf(step);
  const has = (field: StepField) => step[field] !== undefined;
  const choice = (groups: StepField[][], needed: boolean) => {
    const [first, second] = groups.flatMap((group) => group.find(has) ?? []);
    if (second) return `${first} and ${second} exclude each other`;
    return needed && !first ? `needs ${groups.map((group) => group.join('/')).join(' or ')}` : undefined;
  };

  const stray = (Object.keys(step) as StepField[]).find((field) => has(field) && !['do', ...known].includes(field));
  if (stray) return `${stray} does not belong here`;
  const missing = required.find((field) => !has(field));
  if (missing) return `needs ${missing}`;
  if (has('x') !== has('y')) return 'needs both x and y';
  const { times = 1 } = step;
  if (!Number.isInteger(times) || times < 1 || times > MAX_TIMES)
    return `times must be a whole number from 1 to ${MAX_TIMES}`;
  if (['target', 'to'].some((field) => String(Object(step)[field]).length > MAX_DESCRIPTION))
    return `a description has at most ${MAX_DESCRIPTION} characters`;
  if (anyOf && !anyOf.some(has)) return `needs ${anyOf.join(' or ')}`;
  const wrongChoice = (target && choice(TARGET_FIELDS, target === 'required')) ?? (oneOf && choice(oneOf, true));
  const empty = NEVER_EMPTY.find((field) => step[field]?.toString().trim() === '');
  return wrongChoice ?? (empty && `${empty} is empty`) ?? check?.(step);
}
