import { MAX_NOTE } from '../../core/viewer/limits.ts';
import { TOUCH } from './device.ts';
import { element } from './dom.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';

/** After a pause of this length, the person no longer counts as writing. */
const WRITING_MS = 5000;

/** The note for the agent. Pillion gets it as it is typed, because a handoff can end without a button. */
export class Note {
  readonly #field = element('note', HTMLTextAreaElement);
  readonly #socket: ReconnectingSocket;
  #pause?: ReturnType<typeof setTimeout>;

  constructor(socket: ReconnectingSocket) {
    this.#socket = socket;
    const field = this.#field;
    field.maxLength = MAX_NOTE;
    if (TOUCH) field.placeholder = 'Add a note';
    field.value = sessionStorage.getItem(location.pathname) ?? '';
    field.addEventListener('input', () => {
      sessionStorage.setItem(location.pathname, field.value);
      this.#send(true);
    });
    field.addEventListener('change', () => this.#send(false));
  }

  get text(): string {
    return this.#field.value.slice(0, MAX_NOTE);
  }

  /** Sends what a lost connection may have missed. An empty field must not wipe the note of another viewer. */
  sendAgain(): void {
    if (this.text) this.#send(false);
  }

  forget(): void {
    sessionStorage.removeItem(location.pathname);
  }

  #send(writing: boolean): void {
    clearTimeout(this.#pause);
    if (writing) this.#pause = setTimeout(() => this.#send(false), WRITING_MS);
    this.#socket.send({ type: 'note', note: this.text, writing });
  }
}
