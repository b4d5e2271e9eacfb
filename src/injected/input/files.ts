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

let taken: number | undefined;

/** Counts the files that an input is about to get, before the page can empty it again. */
export function watchFileInput(input: HTMLInputElement): void {
  taken = undefined;
  const done = new AbortController();
  const note = () => {
    taken = input.files?.length;
    done.abort();
  };
  // An input that is given the files that it already has reports `cancel`.
  for (const name of ['input', 'cancel']) input.addEventListener(name, note, { capture: true, signal: done.signal });
}

export function filesTaken(): number | undefined {
  return taken;
}

/** Downloads a `blob:` or `data:` URL, which only the document that made it can read. */
export function downloadHere(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}
