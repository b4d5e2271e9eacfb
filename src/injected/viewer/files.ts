import { queryAll } from '../tree.ts';
import { afterPage, hear } from './report.ts';

let welcomed = false;

export function watchDrags(): void {
  hear('dragover', (event) => afterPage(event, () => (welcomed = event.defaultPrevented || isFileInput(event.target))));
}

/** Whether the page would take what was last dragged over it. Chrome opens a file that is dropped anywhere else. */
export function welcomesDrop(): boolean {
  const answer = welcomed;
  welcomed = false;
  return answer;
}

/** Whether each of the document's file inputs takes several files. */
export function fileInputs(): boolean[] {
  return inputs().map(({ multiple }) => multiple);
}

export function firstFileInput(): HTMLInputElement | undefined {
  return inputs()[0];
}

function inputs(): HTMLInputElement[] {
  return queryAll('input:enabled').filter(isFileInput);
}

function isFileInput(target: unknown): target is HTMLInputElement {
  return target instanceof HTMLInputElement && target.type === 'file';
}
