import type { Answer, PosedQuestion } from '../../core/viewer/question.ts';
import type { Point } from '../../core/viewer/screen.ts';
import { cardFor, type Field } from './cards.ts';
import { TOUCH } from './device.ts';
import { element, write } from './dom.ts';
import type { Files } from './files.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';

/** A list that follows a press within this time opens at it. */
const PRESS_MS = 3000;

/** Asks, in the viewer, what Chrome would ask in a window of its own. */
export class QuestionCard {
  readonly #veil = element('veil', HTMLElement);
  readonly #form = element('question', HTMLFormElement);
  readonly #line: ReconnectingSocket;
  readonly #files: Files;
  readonly #focusPage: () => void;
  #question?: PosedQuestion;
  #fields: Field[] = [];
  /** The press that opened a list ends on the veil, and must not close it. */
  #pressedVeil = false;
  #press?: Point & { time: number };

  constructor(line: ReconnectingSocket, files: Files, focusPage: () => void) {
    this.#line = line;
    this.#files = files;
    this.#focusPage = focusPage;
    const [veil, form] = [this.#veil, this.#form];
    const light = () => veil.classList.contains('light');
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
    // A phone shows the list in a sheet of its own, and tells only of the choice.
    form.addEventListener('change', ({ target }) => TOUCH && target instanceof HTMLSelectElement && this.#accept());
    element('question-no', HTMLElement).addEventListener('click', () => this.#answer(undefined));
    element('file', HTMLElement).addEventListener('cancel', () => this.#answer(undefined));
    veil.addEventListener(
      'click',
      ({ target }) => target === veil && light() && this.#pressedVeil && this.#answer(undefined),
    );
    veil.addEventListener('pointerdown', () => (this.#pressedVeil = true));
    element('browser', HTMLElement).addEventListener(
      'pointerdown',
      ({ clientX: x, clientY: y }) => (this.#press = { x, y, time: performance.now() }),
      true,
    );
  }

  show(question: PosedQuestion | undefined): void {
    if (question?.id === this.#question?.id) return;
    const hadFocus = this.#veil.contains(document.activeElement) || document.activeElement === document.body;
    this.#question = question;
    this.#pressedVeil = false;
    this.#veil.hidden = !question;
    if (question) return void this.#draw(question);
    // A password does not stay in the page.
    this.#setFields([]);
    if (hadFocus) this.#focusPage();
  }

  #draw(question: PosedQuestion): void {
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

  #place(light: boolean): void {
    const [veil, form, press] = [this.#veil, this.#form, this.#press];
    const atPress = light && !TOUCH && press !== undefined && performance.now() - press.time < PRESS_MS;
    veil.classList.toggle('light', light);
    veil.classList.toggle('at-press', atPress);
    if (!atPress) return;
    const room = veil.getBoundingClientRect();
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
    if (this.#question) this.#line.send({ type: 'answer', id: this.#question.id, values });
    this.show(undefined);
  }
}
