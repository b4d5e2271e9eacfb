import { expect, test } from 'vitest';
import { checkSteps } from '../../../../src/core/steps/check-steps.ts';

const CLICK = { do: 'click', selector: 'button' };

test.each([
  [{ do: 'click' }, 'needs ref or target or selector or x/y'],
  [{ do: 'click', ref: 'e1', selector: 'a' }, 'ref and selector exclude each other'],
  [{ do: 'click', x: 1 }, 'needs both x and y'],
  [{ do: 'click', ref: 'e1', text: 'a' }, 'text does not belong here'],
  [{ do: 'fill', ref: 'e1' }, 'needs text'],
  [{ do: 'drag', ref: 'e1' }, 'needs to or dx/dy'],
  [{ do: 'fill', ref: 'e1', text: 'a', secret: 'b' }, 'text and secret exclude each other'],
  [{ do: 'click', selector: ' ' }, 'selector is empty'],
  [{ do: 'press' }, 'needs text'],
  [{ do: 'select', ref: 'e1' }, 'needs values'],
  [{ do: 'scroll' }, 'needs dx or dy or ref or target or selector'],
  [{ do: 'click', ref: 'e1', times: 101 }, 'times must be a whole number from 1 to 100'],
  [{ do: 'hover', ref: 'e1', times: 2 }, 'times does not belong here'],
  [{ do: 'dialog' }, 'needs accept'],
  [{ do: 'download', ref: 'e1', url: '/a' }, 'ref and url exclude each other'],
  [{ do: 'wait', timeoutSeconds: 1 }, 'needs text or target or selector or expression'],
  [{ do: 'wait', text: ' ' }, 'text is empty'],
  [{ do: 'emulate', width: 5 }, 'width must be a whole number from 100 to 8000'],
])('%j is refused, with its position and the reason: %s', (step, problem) =>
  expect(() => checkSteps([CLICK, step])).toThrow(`[BAD_ARGUMENT] step 2 (${step.do}): ${problem}`),
);

test.each([
  { do: 'click', x: 0, y: 0 },
  { do: 'fill', ref: 'e1', text: '' },
  { do: 'type', secret: 'shop' },
  { do: 'drag', ref: 'e1', dy: 5 },
  { do: 'dialog', accept: false },
  { do: 'emulate', width: 0 },
])('%j is accepted', (step) => expect(() => checkSteps([step])).not.toThrow());

test('a refusal lists the fields that the step takes', () => {
  expect(() => checkSteps([{ do: 'dialog' }])).toThrow('as no step has run; dialog takes accept, text');
});
