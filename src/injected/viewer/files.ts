import { queryAll } from '../tree.ts';
import { afterPage, type ViewerSubscription } from './subscription.ts';

let accepted = false;

export function watchDrags(viewer: ViewerSubscription): void {
  viewer.on('dragover', (event) =>
    afterPage(event, () => (accepted = event.defaultPrevented || isFileInput(event.target))),
  );
}

/** Whether the page accepted the latest `dragover`. Chrome would navigate to a file that is dropped elsewhere. */
export function acceptsDrop(): boolean {
  const answer = accepted;
  accepted = false;
  return answer;
}

/** For each of the document's enabled file inputs, whether it takes several files. */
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
