import { refuse } from '../refusal.ts';
import { elementOf, pin } from '../snapshot/elements.ts';
import { roleOf } from '../snapshot/roles.ts';
import { checkedState } from '../snapshot/states.ts';
import { controlFor } from './control-for.ts';
import { labelOf } from './label.ts';
import { hitOn } from './points-on.ts';

const ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

/** The state of the checkbox, radio button or switch that a step's target refers to. */
export function checkboxState(id: number) {
  const element = elementOf(id);
  const box = controlFor(element, (each) => stateOf(each) !== undefined || ROLES.test(roleOf(each)));
  if (!box)
    refuse('NOT_EDITABLE', `${labelOf(element)} is not a checkbox, radio button or switch`, 'use the step click');
  const inner = box.querySelector('input[type=checkbox], input[type=radio]');
  const drawn = box.checkVisibility() || (box instanceof HTMLInputElement && !!box.labels?.length);
  const hit = box instanceof HTMLInputElement && hitOn(box);
  return {
    /** The element to click: the step's target, unless that only contains or labels the checkbox. */
    id: box === element || !drawn ? id : pin(box),
    checked: stateOf(box) ?? (inner && checkedState(inner)) ?? false,
    radio: roleOf(box).endsWith('radio'),
    label: labelOf(box),
    /** The native input lies under an element that is not its label, so a click may never reach it. */
    overlaid: !!hit && hit !== box && !hit.closest('label'),
  };
}

function stateOf(element: Element): boolean | 'mixed' | undefined {
  const pressed = element.ariaPressed ?? (roleOf(element) === 'option' ? element.ariaSelected : null);
  return checkedState(element) ?? (pressed === null ? undefined : pressed === 'true');
}
