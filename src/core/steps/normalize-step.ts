import { refIn } from '../description/parse.ts';
import { spelling } from '../tools/coerce.ts';
import { type StepField, TARGET_FIELDS } from './define-step.ts';
import { fieldsOf, STEP_NAMES, type StepName, stepDefinitions } from './definitions.ts';
import { stepFields } from './fields.ts';

type Fields = Record<string, unknown>;

const STEP_ALIASES = new Map(
  Object.entries({
    doubleclick: 'dblclick',
    presskey: 'press',
    keypress: 'press',
    selectoption: 'select',
    uploadfile: 'upload',
    waitfor: 'wait',
  }),
);

const FOR_TEXT: Record<string, StepField> = { value: 'text', values: 'text' };
/** The names that models give a step's fields, mostly from other browser tools. */
const FIELD_ALIASES: Partial<Record<StepName, Record<string, StepField>>> = {
  fill: FOR_TEXT,
  type: FOR_TEXT,
  press: { ...FOR_TEXT, key: 'text', keys: 'text', count: 'times', repeat: 'times' },
  select: { value: 'values', text: 'values', option: 'values', options: 'values' },
  upload: { value: 'values', text: 'values', path: 'values', paths: 'values', file: 'values', files: 'values' },
  drag: { from: 'target' },
  scroll: { deltaX: 'dx', deltaY: 'dy' },
  dialog: { value: 'text', promptText: 'text' },
  wait: { value: 'text' },
};

/** Rewrites an unchecked step in the published names, wherever it can mean only one thing. */
export function normalizeStep(given: Fields): Fields {
  const step = { ...given };
  for (const alias of ['action', 'type']) move(step, alias, 'do');
  const said = spelling(String(step.do));
  const name = STEP_NAMES.find((each) => each === (STEP_ALIASES.get(said) ?? said));
  if (!name) return step;
  step.do = name;
  dropPadding(step, name);
  for (const [alias, field] of Object.entries(FIELD_ALIASES[name] ?? {})) move(step, alias, field);
  if (typeof step.target === 'string' && refIn(step.target)) move(step, 'target', 'ref');
  else if (typeof step.ref === 'string' && !refIn(step.ref) && step.ref.includes('"')) move(step, 'ref', 'target');
  if (Array.isArray(step.modifiers))
    step.modifiers = step.modifiers.flatMap((each) => String(each).split(/\s*[+,]\s*/));
  return step;
}

/** A field that is given under both names stays so, and is refused. */
function move(step: Fields, from: string, to: string): void {
  if (step[from] === undefined || (step[to] !== undefined && step[to] !== step[from])) return;
  step[to] = step[from];
  delete step[from];
}

/** Some models send every field of the schema, with an empty value for those that they do not mean. */
function dropPadding(step: Fields, name: StepName): void {
  const { target, oneOf } = stepDefinitions[name];
  const takes: string[] = fieldsOf(name);
  const isEmpty = (field: string) => !step[field] || (Array.isArray(step[field]) && step[field].length === 0);
  const unused = Object.keys(stepFields.shape).filter((field) => !takes.includes(field));
  const passedOver = [target ? TARGET_FIELDS : [], oneOf ?? []].flatMap((groups) => {
    const empty = groups.filter((group) => group.every(isEmpty));
    return empty.length < groups.length ? empty.flat() : [];
  });
  for (const field of [...unused, ...passedOver]) if (isEmpty(field)) delete step[field];
  if (step.times === 1) delete step.times;
}
