import { defineStep, type StepDefinition, TARGET_FIELDS } from './define-step.ts';
import type { StepFields } from './fields.ts';

const SIDE = { least: 100, most: 8000 };

const pointer = defineStep({ usage: 'modifiers?', mutates: true, target: 'required', optional: ['modifiers'] });
const toggle = defineStep({ mutates: true, target: 'required', entersValue: true });
const textEntry = defineStep({ mutates: true, oneOf: [['text'], ['secret']], entersValue: true, entersText: true });

/** Every step of `act`. Each also has a handler, listed in src/workers/cdp/steps/run-step.ts. */
export const stepDefinitions = {
  click: pointer,
  dblclick: pointer,
  rightclick: pointer,
  hover: defineStep({ ...pointer, mutates: false, onlyMovesPointer: true, needsFrame: true }),
  tap: pointer,
  fill: defineStep({ ...textEntry, usage: 'text (replaces) or secret (the name of a stored one)', target: 'required' }),
  type: defineStep({ ...textEntry, usage: 'text (key by key) or secret; target?', target: 'optional' }),
  press: defineStep({
    usage: 'text (Enter, Control+a); target?',
    mutates: true,
    target: 'optional',
    required: ['text'],
    optional: ['modifiers'],
    pressesChord: true,
    check: ({ text }) => (text === '' ? 'text is empty' : undefined),
  }),
  select: defineStep({ ...toggle, usage: 'values (labels; custom lists too)', required: ['values'] }),
  check: toggle,
  uncheck: toggle,
  upload: defineStep({ usage: 'values (paths)', mutates: true, target: 'required', required: ['values'] }),
  drag: defineStep({
    usage: 'to (ref) or dx,dy',
    mutates: true,
    target: 'required',
    oneOf: [['to'], ['dx', 'dy']],
    needsFrame: true,
  }),
  scroll: defineStep({
    usage: 'dx,dy, or a target alone',
    mutates: false,
    target: 'optional',
    anyOf: ['dx', 'dy', 'ref', 'selector'],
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
    usage: 'target or url, saveTo?',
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
    usage: 'text, selector or expression; gone?',
    mutates: false,
    oneOf: [['text'], ['selector'], ['expression']],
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
