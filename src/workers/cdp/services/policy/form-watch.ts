import type { FieldNote, Submission } from '../../../../core/guards/confirmation.ts';
import type { Frame } from '../../targets/frames.ts';
import type { Tab } from '../../targets/tab.ts';

/** A shorter value is part of too many addresses. */
const MIN_VALUE = 3;

/** What a document says about its fields. */
export interface FormNotes {
  fields: FieldNote[];
  /** The encoding in which the document sends its forms. */
  charset: string;
}

/**
 * Follows the agent's presses in one tab's forms, to tell which of the page's requests are a form's. A page's script may
 * send one at any later time, so no clock ends that: only a new page does, or a press elsewhere once a request has come.
 */
export class FormWatch {
  /** The tab has opened a WebSocket, over which a form could leave unseen. */
  usesSocket: boolean;
  readonly #tab: Tab;
  readonly #notes = new WeakMap<Frame, FormNotes>();
  #latest?: FormNotes;
  #state: 'untouched' | 'pressed' | 'requested';
  /** The form that the latest press submitted, until a request has come of it. */
  #submitted?: Submission;

  /** Nothing is known of what happened in a tab before it was watched, so `unknown` assumes the worst. */
  constructor(tab: Tab, unknown: boolean) {
    this.#tab = tab;
    this.#state = unknown ? 'pressed' : 'untouched';
    this.usesSocket = unknown;
    tab.events.on('webSocketCreated', () => (this.usesSocket = true));
    tab.events.on('frameNavigated', ({ isMain, restored }) => {
      if (isMain) [this.#state, this.#submitted, this.usesSocket] = ['untouched', undefined, restored];
    });
  }

  /** Whether a request that could change something is to count as a form's. */
  get expectsWrite(): boolean {
    return this.#state !== 'untouched';
  }

  get expectsRead(): boolean {
    return !!this.#submitted;
  }

  noteFields(frame: Frame, notes: FormNotes): void {
    this.#notes.set(frame, notes);
    this.#latest = notes;
  }

  /** Chrome answers no question about a page whose form is on its way, so these are from the steps before. */
  notesFor(frameId: string): FormNotes | undefined {
    const frames = this.#tab.frames;
    const isCurrent = frames.all().some((frame) => this.#notes.get(frame) === this.#latest);
    const own = frames.get(frameId);
    return (own && this.#notes.get(own)) ?? (isCurrent ? this.#latest : undefined);
  }

  notePress({ inForm, submits }: { inForm: boolean; submits?: Submission }): void {
    if (inForm) this.#state = 'pressed';
    else if (this.#state === 'requested') this.#state = 'untouched';
    this.#submitted = submits;
  }

  noteRequest(): void {
    if (this.#state === 'pressed') this.#state = 'requested';
    this.#submitted = undefined;
  }

  /** Whether a GET is the submitted form: it is the page that the form asks for, or it carries one of its values. */
  isSubmission(url: string, isDocument: boolean): boolean {
    if (!this.#submitted) return false;
    const [form, { origin, pathname, searchParams, href }] = [new URL(this.#submitted.url), new URL(url)];
    if (isDocument && href.includes('?') && origin + pathname === form.origin + form.pathname) return true;
    const values = [...searchParams.values()];
    const inPath = (value: string) => [encodeURI(value), encodeURIComponent(value)].some((as) => pathname.includes(as));
    const isCarried = (value: string) =>
      value.length < MIN_VALUE ? values.includes(value) : inPath(value) || values.some((each) => each.includes(value));
    return this.#submitted.fields.some(({ value }) => value !== '' && isCarried(value.toWellFormed()));
  }
}
