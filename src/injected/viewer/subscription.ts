import type { Question } from '../../core/viewer/question.ts';
import type { Hint } from '../../core/viewer/screen.ts';

/** What a document reports to the worker while a person is using it. */
export type ViewerReport =
  | Hint
  | { type: 'notice'; text: string }
  | { type: 'question'; question: Question }
  /** Without `text`, the page wrote to the clipboard itself. */
  | { type: 'copied'; text?: string }
  | { type: 'focus' }
  | { type: 'press' }
  | { type: 'marker' };

const MAX_UNREAD_REPORTS = 100;

/** The listeners that one viewer has added to this document, and the reports that the worker has yet to collect. */
export class ViewerSubscription {
  readonly #ended = new AbortController();
  readonly #reports: ViewerReport[] = [];
  #wake?: () => void;

  /** Listens, ahead of the page, for trusted events only: the page cannot fake what the person does. */
  on<Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => unknown): void;
  on(name: string, listener: (event: Event) => unknown, target: EventTarget): void;
  on(name: string, listener: (event: Event) => unknown, target: EventTarget = window): void {
    const filtered = (event: Event) => {
      // Reports pile up only if the worker has died, and then the page must get its own behaviour back.
      if (this.#reports.length > MAX_UNREAD_REPORTS) this.end();
      else if (event.isTrusted) listener(event);
    };
    target.addEventListener(name, filtered, { capture: true, signal: this.#ended.signal });
  }

  get ended(): boolean {
    return this.#ended.signal.aborted;
  }

  report(report: ViewerReport): void {
    this.#reports.push(report);
    this.#wake?.();
  }

  async nextReports(): Promise<ViewerReport[]> {
    if (this.#reports.length === 0 && !this.#ended.signal.aborted)
      await new Promise<void>((resolve) => (this.#wake = resolve));
    return this.#reports.splice(0);
  }

  end(): void {
    this.#ended.abort();
    this.#wake?.();
  }
}

/** Runs `listener` after the page's own listeners for the event, or where one of them stops its propagation. */
export function afterPage(event: Event, listener: () => void): void {
  const done = new AbortController();
  for (const target of event.composedPath()) {
    const last = (other: Event) => other === event && (target === window || event.cancelBubble) && listener();
    target.addEventListener(event.type, last, { signal: done.signal });
  }
  setTimeout(() => done.abort());
}
