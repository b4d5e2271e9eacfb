import { MAX_TEXT } from '../../core/viewer/limits.ts';
import type { Answer, ListedOption, OpenQuestion } from '../../core/viewer/question.ts';
import type { Point } from '../../core/viewer/screen.ts';
import { TOUCH } from './device.ts';
import { element, write } from './dom.ts';
import type { Files } from './files.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';

/** A picker that opens within this time of a press is placed at that press. */
const PRESS_MS = 3000;
const LIST_ROWS = 12;

type Field = HTMLInputElement | HTMLSelectElement;

/** Asks, in the viewer, what Chrome would ask in a window of its own. */
export class QuestionCard {
  readonly #backdrop = element('backdrop', HTMLElement);
  readonly #form = element('question', HTMLFormElement);
  readonly #socket: ReconnectingSocket;
  readonly #files: Files;
  readonly #focusPage: () => void;
  #question?: OpenQuestion;
  #fields: Field[] = [];
  /** The press that opened a list ends on the backdrop, and must not close it. */
  #pressedBackdrop = false;
  #press?: Point & { time: number };

  constructor(socket: ReconnectingSocket, files: Files, focusPage: () => void) {
    this.#socket = socket;
    this.#files = files;
    this.#focusPage = focusPage;
    const [backdrop, form] = [this.#backdrop, this.#form];
    const dismiss = () => this.#answer(undefined);
    const isPicker = () => backdrop.classList.contains('picker');
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#accept();
    });
    form.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#answer(undefined);
      if (!(event.target instanceof HTMLSelectElement) || !['Enter', 'Tab'].includes(event.key)) return;
      event.preventDefault();
      this.#accept();
    });
    form.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLOptionElement && !target.disabled) this.#accept();
    });
    // A phone shows the list in a native sheet, and fires only `change`.
    form.addEventListener('change', ({ target }) => TOUCH && target instanceof HTMLSelectElement && this.#accept());
    element('question-no', HTMLElement).addEventListener('click', dismiss);
    element('file', HTMLElement).addEventListener('cancel', dismiss);
    backdrop.addEventListener(
      'click',
      ({ target }) => target === backdrop && isPicker() && this.#pressedBackdrop && dismiss(),
    );
    backdrop.addEventListener('pointerdown', () => (this.#pressedBackdrop = true));
    const notePress = ({ x, y }: PointerEvent) => (this.#press = { x, y, time: performance.now() });
    element('browser', HTMLElement).addEventListener('pointerdown', notePress, true);
  }

  show(question: OpenQuestion | undefined): void {
    if (question?.id === this.#question?.id) return;
    const hadFocus = this.#backdrop.contains(document.activeElement) || document.activeElement === document.body;
    this.#question = question;
    this.#pressedBackdrop = false;
    this.#backdrop.hidden = !question;
    if (question) return void this.#draw(question);
    // The fields are removed so that no password stays in the page.
    this.#setFields([]);
    if (hadFocus) this.#focusPage();
  }

  #draw(question: OpenQuestion): void {
    const { title, text = '', fields = [], yes = '', no = '' } = cardFor(question);
    write('question-title', title);
    write('question-text', text);
    write('question-yes', yes);
    write('question-no', no);
    this.#setFields(fields);
    this.#place(question.kind === 'options' || question.kind === 'value');
    const [first] = fields;
    (first ?? element('question-yes', HTMLElement)).focus();
    if (first instanceof HTMLInputElement) first.select();
    if (question.kind === 'files' && navigator.userActivation?.isActive) this.#files.choose(question);
  }

  #setFields(fields: Field[]): void {
    this.#fields = fields;
    element('question-fields', HTMLElement).replaceChildren(...fields);
  }

  #place(isPicker: boolean): void {
    const [backdrop, form, press] = [this.#backdrop, this.#form, this.#press];
    const atPress = isPicker && !TOUCH && press !== undefined && performance.now() - press.time < PRESS_MS;
    backdrop.classList.toggle('picker', isPicker);
    backdrop.classList.toggle('at-press', atPress);
    if (!atPress) return;
    const room = backdrop.getBoundingClientRect();
    const fit = (wanted: number, most: number) => `${Math.max(8, Math.min(wanted, most - 8))}px`;
    form.style.setProperty('--x', fit(press.x - room.x - 24, room.width - form.offsetWidth));
    form.style.setProperty('--y', fit(press.y - room.y + 16, room.height - form.offsetHeight));
  }

  #accept(): void {
    const question = this.#question;
    if (question?.kind === 'files') this.#files.choose(question);
    else if (question?.kind === 'options' && this.#fields[0]?.value === '') this.#answer(undefined);
    else this.#answer(this.#fields.map(({ value }) => value));
  }

  #answer(values: Answer): void {
    if (this.#question) this.#socket.send({ type: 'answer', id: this.#question.id, values });
    this.show(undefined);
  }
}

interface Card {
  title: string;
  text?: string;
  fields?: Field[];
  /** The labels of the two buttons. A button with no label is hidden. */
  yes?: string;
  no?: string;
}

/** The text, fields and buttons for each kind of question. */
function cardFor(question: OpenQuestion): Card {
  const { site } = question;
  const both = { yes: 'OK', no: 'Dismiss' };
  switch (question.kind) {
    case 'alert':
      return { title: `${site} says`, text: question.message, yes: 'OK' };
    case 'confirm':
      return { title: `${site} asks`, text: question.message, ...both };
    case 'prompt': {
      const fields = [input('Answer', { value: question.defaultValue })];
      return { title: `${site} asks`, text: question.message, fields, ...both };
    }
    case 'beforeunload':
      return { title: `Leave ${site}?`, text: 'What you entered may not be saved.', yes: 'Leave', no: 'Stay' };
    case 'signIn': {
      const realm = question.realm && `The site calls this “${question.realm}”.`;
      const text = question.again ? 'That name or password was not accepted. Try again.' : realm;
      const fields = [input('Username', { autocapitalize: 'off' }), input('Password', { type: 'password' })];
      return { title: `Sign in to ${site}`, text, fields, yes: 'Sign in', no: 'Dismiss' };
    }
    case 'options': {
      const title = question.label || 'Choose one';
      return { title, fields: [list(title, question.options, question.chosen)] };
    }
    case 'value': {
      const title = question.label || 'Choose a value';
      return { title, fields: [input(title, question.input)], ...both };
    }
    case 'files': {
      const what = question.several ? 'files' : 'a file';
      const text = 'You can also drop it here.';
      return { title: `${site} asks for ${what}`, text, yes: `Choose ${what}`, no: 'Dismiss' };
    }
  }
}

function input(name: string, more: Partial<HTMLInputElement>): HTMLInputElement {
  const plain = { ariaLabel: name, placeholder: name, autocomplete: 'off', spellcheck: false, maxLength: MAX_TEXT };
  return Object.assign(document.createElement('input'), plain, more);
}

function list(name: string, options: ListedOption[], chosen: number): HTMLSelectElement {
  const select = document.createElement('select');
  let parent: HTMLSelectElement | HTMLOptGroupElement = select;
  for (const [index, { label, group, disabled }] of options.entries()) {
    if (group === undefined) parent = select;
    else if (group !== options[index - 1]?.group) {
      parent = select.appendChild(Object.assign(document.createElement('optgroup'), { label: group }));
    }
    parent.append(Object.assign(new Option(label, String(index)), { disabled }));
  }
  const size = Math.min(Math.max(select.querySelectorAll('*').length, 2), LIST_ROWS);
  return Object.assign(select, { ariaLabel: name, size, selectedIndex: chosen });
}
