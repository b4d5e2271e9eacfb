import { elementOf } from '../snapshot/elements.ts';
import { touch } from '../snapshot/identity.ts';
import { isDisabled } from '../snapshot/states.ts';
import { refuseDisabled } from './field.ts';
import { labelOf } from './label.ts';
import { controlMeant } from './related.ts';

/** The file input that a target is, labels or holds. */
export function fileInputOf(id: number): Element | undefined {
  const element = elementOf(id);
  const input = controlMeant(element, (each) => each instanceof HTMLInputElement && each.type === 'file');
  if (input && isDisabled(input)) refuseDisabled(input);
  if (input) touch(element);
  return input;
}

export function fileInputTakes(input: HTMLInputElement): { label: string; several: boolean; folder: boolean } {
  touch(input);
  return { label: labelOf(input), several: input.multiple, folder: input.webkitdirectory };
}
