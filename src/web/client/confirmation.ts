import type { Confirmation, Decision, Detail } from '../../core/guards/confirmation.ts';
import { count } from '../../core/text.ts';
import { element, write } from './dom.ts';

type Kind = Confirmation['kind'];
type Answer = (id: string, decision: Exclude<Decision, 'drop'>) => void;

export const QUESTIONS: Record<Kind, string> = {
  submit: 'May the agent send this form?',
  write: 'May the agent send this request?',
  socket: 'May the agent open a live connection to this site?',
  download: 'May the agent download this file?',
  'new-origin': 'May the agent go to this site?',
  carry: 'May the agent take this to another site?',
};

const ONCE = 'Allow sends exactly this, once.';
const TERMS: Record<Kind, string> = {
  submit: ONCE,
  write: ONCE,
  socket: 'Allow lets this agent’s pages open WebSockets to the site from now on. You will not see their messages.',
  download: 'Allow lets the agent download it once.',
  'new-origin': 'Allow lets this agent open the site’s pages from now on.',
  carry: 'Allow lets the site have these values.',
};
const STEP_ONCE = 'Allow lets the agent do this once, with these values.';
/** The second click of a double click must not answer the request that takes the first one's place. */
const NEXT_REQUEST_MS = 600;

/** The card that shows a request, with Allow and Deny. Its text comes from the request and its page, never from the agent. */
export class ConfirmationCard {
  readonly #card = element('confirmation', HTMLElement);
  readonly #scroller = element('confirmation-request', HTMLElement);
  readonly #details = element('confirmation-details', HTMLElement);
  readonly #answers = element('confirmation-answers', HTMLFieldSetElement);
  readonly #always = element('confirmation-always', HTMLInputElement);
  readonly #more = element('confirmation-more', HTMLButtonElement);
  #shown?: string;
  #enabling?: ReturnType<typeof setTimeout>;

  constructor(answer: Answer) {
    const press = (decision: () => Parameters<Answer>[1]) => () => {
      this.#answers.disabled = true;
      if (this.#shown) answer(this.#shown, decision());
    };
    const allow = press(() => (this.#always.checked ? 'always' : 'allow'));
    element('allow', HTMLElement).addEventListener('click', allow);
    element('deny', HTMLElement).addEventListener(
      'click',
      press(() => 'deny'),
    );
    this.#more.addEventListener('click', () => this.#scroller.scrollBy({ top: this.#scroller.clientHeight * 0.8 }));
    this.#scroller.addEventListener('scroll', () => this.#showRest());
    new ResizeObserver(() => this.#showRest()).observe(this.#scroller);
  }

  show(confirmation: Confirmation | undefined): void {
    this.#card.hidden = !confirmation;
    document.body.classList.toggle('confirming', !!confirmation);
    // Drawing it again would lose the place of someone who has scrolled.
    if (this.#shown === confirmation?.id) return;
    const follows = this.#shown !== undefined;
    this.#shown = confirmation?.id;
    if (!confirmation) return;
    this.#draw(confirmation);
    this.#answers.disabled = follows;
    clearTimeout(this.#enabling);
    if (follows) this.#enabling = setTimeout(() => (this.#answers.disabled = false), NEXT_REQUEST_MS);
  }

  #draw({ kind, method = '', url, details, remarks = [], held, mayLast, command }: Confirmation): void {
    const { origin, pathname, search, href, protocol, host } = new URL(url);
    const isWeb = /^https?:/.test(href);
    const isSite = kind === 'socket' || kind === 'carry';
    write('confirmation-method', method);
    write('confirmation-origin', kind === 'socket' ? host : isWeb ? origin : protocol);
    write('confirmation-path', isWeb && !isSite ? pathname + search : '');
    write('confirmation-terms', kind === 'submit' && !held ? STEP_ONCE : TERMS[kind]);
    const purpose = command ? ` with ${visible(command)}` : '';
    write('confirmation-always-text', `Do not ask again before a ${method} to this address${purpose}`);
    element('confirmation-lasting', HTMLElement).hidden = !mayLast;
    element('confirmation-remarks', HTMLElement).replaceChildren(...remarks.map((remark) => text('li', remark)));
    this.#always.checked = false;
    this.#details.replaceChildren(...details.flatMap(row));
    this.#scroller.scrollTop = 0;
    this.#showRest();
  }

  /** A phone draws no scrollbar, so the card says in words that it goes on. */
  #showRest(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const { bottom } = this.#scroller.getBoundingClientRect();
    const below = [...this.#details.querySelectorAll('dd')].filter(
      (value) => value.getBoundingClientRect().bottom > bottom + 1,
    );
    this.#more.hidden = scrollHeight - scrollTop - clientHeight < 2;
    this.#more.textContent = `${below.length > 0 ? count(below.length, 'more value') : 'More'} below ↓`;
  }
}

/** The name and the value are what is sent. The page's label and option text stand beside them, never in their place. */
function row({ name, value, label, option, described }: Detail): HTMLElement[] {
  const [term, definition] = [document.createElement('dt'), document.createElement('dd')];
  term.append(...(label ? [text('bdi', label, 'label'), ' '] : []), text('bdi', name, label && 'name'));
  const sent = value === '' ? text('i', 'empty') : text(described ? 'i' : 'bdi', value);
  definition.append(sent, ...(option && option !== value ? [' ', text('bdi', option, 'option')] : []));
  return [term, definition];
}

function text(tag: string, content: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: visible(content), className });
}

/** Spells out invisible characters, which could hide or reverse a part of a value. */
function visible(content: string): string {
  return content.replace(/(?![\n\r\t\u200d])[\p{Cf}\p{Cc}]/gu, (mark) => `‹U+${mark.codePointAt(0)?.toString(16)}›`);
}
