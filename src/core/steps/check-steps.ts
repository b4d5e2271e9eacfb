import { codedError } from '../fault.ts';
import { type StepField, TARGET_FIELDS } from './define-step.ts';
import { definitionOf, type Step } from './definitions.ts';

const NEVER_EMPTY: StepField[] = ['ref', 'selector', 'to', 'url', 'expression', 'secret'];

/** Refuses a list of steps in which any lacks a field or has one too many, so that none of it runs. */
export function checkSteps(steps: Step[]): void {
  for (const [index, step] of steps.entries()) {
    const { target, required = [], oneOf = [], anyOf = [], optional = [] } = definitionOf(step);
    const known = [...new Set([target ? TARGET_FIELDS : [], required, oneOf, anyOf, optional].flat(2))];
    const problem = problemOf(step, known);
    if (!problem) continue;
    const next = `correct it, as no step has run; ${step.do} takes ${known.join(', ')}`;
    throw codedError('BAD_ARGUMENT', `step ${index + 1} (${step.do}): ${problem}`, next);
  }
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
  if (anyOf && !anyOf.some(has)) return `needs ${anyOf.join(' or ')}`;
  const wrongChoice = (target && choice(TARGET_FIELDS, target === 'required')) ?? (oneOf && choice(oneOf, true));
  const empty = NEVER_EMPTY.find((field) => step[field]?.toString().trim() === '');
  return wrongChoice ?? (empty && `${empty} is empty`) ?? check?.(step);
}
