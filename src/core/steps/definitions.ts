import { defineStep, type StepDefinition, type StepField, TARGET_FIELDS } from './define-step.ts';
import type { StepFields } from './fields.ts';

const SIDE = { least: 100, most: 8000 };

const FIELDS = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider'];
const TOGGLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];

const pointer = defineStep({ usage: 'modifiers?', mutates: true, target: 'required', optional: ['modifiers'] });
const toggle = defineStep({ mutates: true, target: 'required', roles: TOGGLES, entersValue: true });
const textEntry = defineStep({
  mutates: true,
  roles: FIELDS,
  oneOf: [['text'], ['secret']],
  entersValue: true,
  entersText: true,
});

/** Every step of `act`. Each also has a handler, listed in src/workers/cdp/steps/run-step.ts. */
export const stepDefinitions = {
  click: defineStep({ ...pointer, optional: ['modifiers', 'times'] }),
  dblclick: pointer,
  rightclick: pointer,
  hover: defineStep({ ...pointer, mutates: false, onlyMovesPointer: true, needsFrame: true }),
  tap: pointer,
  fill: defineStep({ ...textEntry, usage: 'text (replaces) or secret (the name of a stored one)', target: 'required' }),
  type: defineStep({ ...textEntry, usage: 'text (key by key) or secret; element?', target: 'optional' }),
  press: defineStep({
    usage: 'text (Enter, Control+a); element?',
    mutates: true,
    target: 'optional',
    required: ['text'],
    optional: ['modifiers', 'times'],
    pressesChord: true,
    check: ({ text }) => (text === '' ? 'text is empty' : undefined),
  }),
  select: defineStep({
    ...toggle,
    usage: 'values (labels; custom lists too)',
    roles: ['combobox', 'listbox'],
    required: ['values'],
  }),
  check: toggle,
  uncheck: toggle,
  upload: defineStep({
    usage: 'values (paths)',
    mutates: true,
    target: 'required',
    required: ['values'],
    uploads: true,
  }),
  drag: defineStep({
    usage: 'to (ref or target) or dx,dy',
    mutates: true,
    target: 'required',
    oneOf: [['to'], ['dx', 'dy']],
    needsFrame: true,
  }),
  scroll: defineStep({
    usage: 'dx,dy, or an element alone',
    mutates: false,
    target: 'optional',
    anyOf: ['dx', 'dy', 'ref', 'target', 'selector'],
    needsFrame: true,
  }),
  dialog: defineStep({
    usage: 'accept, text?',
    mutates: true,
    required: ['accept'],
    optional: ['text'],
    followsUp: true,
    answersDialog: true,
  }),
  download: defineStep({
    usage: 'element or url, saveTo?',
    mutates: true,
    target: 'optional',
    oneOf: [...TARGET_FIELDS, ['url']],
    optional: ['saveTo', 'timeoutSeconds'],
    waitSeconds: 50,
    downloads: true,
  }),
  emulate: defineStep({
    usage: `width, height (${SIDE.least}-${SIDE.most}, 0 resets), mobile, colorScheme, offline`,
    mutates: true,
    anyOf: ['width', 'height', 'mobile', 'colorScheme', 'offline'],
    check(step) {
      const fits = (side = 0) => side === 0 || (Number.isInteger(side) && side >= SIDE.least && side <= SIDE.most);
      const side = (['width', 'height'] as const).find((field) => !fits(step[field]));
      return side && `${side} must be a whole number from ${SIDE.least} to ${SIDE.most}, or 0 for the window's own`;
    },
    needsFrame: true,
  }),
  wait: defineStep({
    usage: 'text, target, selector or expression; gone?',
    mutates: false,
    oneOf: [['text'], ['target'], ['selector'], ['expression']],
    optional: ['gone', 'timeoutSeconds'],
    check: ({ text }) => (text?.trim() === '' ? 'text is empty' : undefined),
    waitSeconds: 10,
    followsUp: true,
    onlyWaits: true,
  }),
};

export type StepName = keyof typeof stepDefinitions;
export type Step = StepFields & { do: StepName };

export const STEP_NAMES = Object.keys(stepDefinitions) as StepName[];

export function definitionOf(step: Step): StepDefinition {
  return stepDefinitions[step.do];
}

/** All the fields that a step takes. */
export function fieldsOf(name: StepName): StepField[] {
  const { target, required = [], oneOf = [], anyOf = [], optional = [] } = stepDefinitions[name];
  return [...new Set([target ? TARGET_FIELDS : [], required, oneOf, anyOf, optional].flat(2))];
}

/** How long a step may wait of its own accord. */
export function secondsOf(step: Step): number {
  return step.timeoutSeconds ?? definitionOf(step).waitSeconds ?? 0;
}

/** The lines that describe the steps in the description of `act`. */
export function describeSteps(): string {
  const namesByUsage = new Map<string, string[]>();
  const timeouts: string[] = [];
  for (const [name, { usage, waitSeconds }] of Object.entries(stepDefinitions)) {
    if (usage) namesByUsage.set(usage, [...(namesByUsage.get(usage) ?? []), name]);
    if (waitSeconds) timeouts.push(`${name} ${waitSeconds}`);
  }
  const lines = [...namesByUsage].map(([usage, names]) => `${names.join(' ')}: ${usage}`);
  return [...lines, `timeoutSeconds 0-900: ${timeouts.join(', ')}`].join('\n');
}
