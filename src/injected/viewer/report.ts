import type { Question } from '../../core/viewer/question.ts';
import type { Hint } from '../../core/viewer/screen.ts';

export type Report =
  | Hint
  | { type: 'question'; question: Question }
  /** Without `text`, the page wrote to the clipboard itself. */
  | { type: 'copied'; text?: string }
  | { type: 'focus'; has: boolean }
  | { type: 'marker' };

const leaving = new AbortController();
const reports: Report[] = [];
let wake: (() => void) | undefined;

export function report(news: Report): void {
  reports.push(news);
  wake?.();
}

/** The worker waits here. A binding would need the Runtime domain, which a page can notice. */
export async function nextReports(): Promise<Report[]> {
  if (reports.length === 0) await new Promise<void>((resolve) => (wake = resolve));
  return reports.splice(0);
}

/** Leaves the document as it was found. */
export function leave(): void {
  leaving.abort();
}

/** Hears what the person does, and nothing that the page makes up. */
export function hear<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => unknown,
): void;
export function hear(name: string, listener: (event: Event) => unknown, target: EventTarget): void;
export function hear(name: string, listener: (event: Event) => unknown, target: EventTarget = window): void {
  const heard = (event: Event) => {
    // Reports pile up only if the worker has died, and then the page must get its own behaviour back.
    if (reports.length > 100) leave();
    else if (event.isTrusted) listener(event);
  };
  target.addEventListener(name, heard, { capture: true, signal: leaving.signal });
}

/** Runs once the page's own listeners have had the event, unless one of them stops it. */
export function afterPage(event: Event, listener: () => void): void {
  const done = new AbortController();
  for (const target of event.composedPath()) {
    const last = (heard: Event) => heard === event && (target === window || event.cancelBubble) && listener();
    target.addEventListener(event.type, last, { signal: done.signal });
  }
  setTimeout(() => done.abort());
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
