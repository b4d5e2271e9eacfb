import { elementOf } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { controlFor } from './control-for.ts';
import { requireEnabled } from './field.ts';
import { labelOf } from './label.ts';

/** The file input that a step's target is, labels or contains. */
export function fileInputOf(id: number): Element | undefined {
  const element = elementOf(id);
  const input = controlFor(element, (each) => each instanceof HTMLInputElement && each.type === 'file');
  if (input) requireEnabled(input);
  if (input) markUsed(element);
  return input;
}

export function fileInputTakes(input: HTMLInputElement): { label: string; several: boolean; folder: boolean } {
  markUsed(input);
  return { label: labelOf(input), several: input.multiple, folder: input.webkitdirectory };
}

/** Downloads a `blob:` or `data:` URL, which only the document that made it can read. */
export function downloadHere(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}
