import { element } from './dom.ts';

const KEPT = 4;
/** Below this the panel would cover the browser, so it starts folded. */
const ROOMY = matchMedia('(min-width: 901px)');

/** The statecharts' panel, and its timeline of what just happened. */
export class Panel {
  readonly #timeline = element('timeline', HTMLElement);
  readonly #button = element('fold', HTMLButtonElement);
  #last = '';

  constructor() {
    this.#open(ROOMY.matches && localStorage.getItem('charts') !== 'folded');
    ROOMY.addEventListener('change', () => ROOMY.matches || this.#open(false));
    this.#button.addEventListener('click', () => {
      const open = this.#button.ariaExpanded !== 'true';
      this.#open(open);
      localStorage.setItem('charts', open ? 'open' : 'folded');
    });
  }

  record(text: string, who: 'person' | 'agent' | 'nobody' = 'person'): void {
    if (text === this.#last) return;
    this.#last = text;
    const entry = document.createElement('li');
    const time = Object.assign(document.createElement('time'), { textContent: new Date().toTimeString().slice(0, 8) });
    entry.dataset.who = who;
    entry.append(Object.assign(document.createElement('bdi'), { textContent: text }), time);
    this.#timeline.append(entry);
    if (this.#timeline.children.length > KEPT) this.#timeline.firstElementChild?.remove();
  }

  #open(open: boolean): void {
    this.#button.ariaExpanded = String(open);
    element('panel', HTMLElement).hidden = !open;
  }
}
