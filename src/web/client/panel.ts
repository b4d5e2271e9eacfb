import { element } from './dom.ts';

const MAX_ENTRIES = 4;
/** In a narrower window the panel would cover the browser, so it starts folded. */
const WIDE = matchMedia('(min-width: 901px)');

/** Makes the statecharts' panel fold and unfold, and remembers the person's choice. */
export function setUpPanel(): void {
  const [button, panel] = [element('fold', HTMLElement), element('panel', HTMLElement)];
  const setOpen = (open: boolean) => {
    button.ariaExpanded = String(open);
    panel.hidden = !open;
  };
  setOpen(WIDE.matches && localStorage.getItem('charts') !== 'folded');
  WIDE.addEventListener('change', () => WIDE.matches || setOpen(false));
  button.addEventListener('click', () => {
    setOpen(Boolean(panel.hidden));
    localStorage.setItem('charts', panel.hidden ? 'folded' : 'open');
  });
}

/** Adds a line to the panel's list of what has just happened, unless it repeats the last. */
export function addToTimeline(text: string, who: 'person' | 'agent' | 'nobody' = 'person'): void {
  const timeline = element('timeline', HTMLElement);
  if (text === timeline.lastElementChild?.firstChild?.textContent) return;
  const entry = timeline.appendChild(document.createElement('li'));
  entry.dataset.who = who;
  entry.appendChild(document.createElement('bdi')).textContent = text;
  entry.appendChild(document.createElement('time')).textContent = new Date().toTimeString().slice(0, 8);
  if (timeline.children.length > MAX_ENTRIES) timeline.firstElementChild?.remove();
}
