import type { ShownTabs } from '../../core/viewer/screen.ts';
import { isExposed, webAddress } from '../../core/viewer/site.ts';
import { APPLE } from './device.ts';
import { element, onChoice, showChoices } from './dom.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';

const HISTORY_STEPS = { back: -1, reload: 0, forward: 1 };
const SHORTCUTS = new Map([
  // On a Mac, Alt and an arrow move by a word.
  [APPLE ? 'Control+[' : 'Alt+ArrowLeft', 'back'],
  [APPLE ? 'Control+]' : 'Alt+ArrowRight', 'forward'],
  ['Control+r', 'reload'],
  ['F5', 'reload'],
  ['Control+l', 'address'],
]);

/** Shows the current site. For a screencast it also replaces Chrome's tab strip, buttons and address bar. */
export class TabBar {
  readonly #tabs = element('tabs', HTMLElement);
  readonly #address = element('address', HTMLInputElement);

  constructor(socket: ReconnectingSocket, focusPage: () => void) {
    const address = this.#address;
    onChoice(this.#tabs, (tab) => {
      socket.send({ type: 'pick', tab });
      focusPage();
    });
    element('new-tab', HTMLElement).addEventListener('click', () => {
      socket.send({ type: 'open' });
      address.value = '';
      address.focus();
    });
    for (const [id, by] of Object.entries(HISTORY_STEPS)) {
      element(id, HTMLElement).addEventListener('click', () => {
        socket.send({ type: 'history', by });
        focusPage();
      });
    }
    element('browser', HTMLElement).addEventListener('keydown', takeShortcut, true);
    address.addEventListener('focus', () => address.select());
    address.addEventListener('input', () => address.setCustomValidity(''));
    address.addEventListener('keydown', ({ key, isComposing }) => {
      if (key !== 'Enter' || isComposing) return;
      address.setCustomValidity(webAddress(address.value) ? '' : 'Type a web address, such as example.com');
      if (!address.reportValidity()) return;
      socket.send({ type: 'go', address: address.value });
      address.blur();
      focusPage();
    });
  }

  show({ shown, tabs }: Omit<ShownTabs, 'type'>): void {
    element('site', HTMLElement).hidden = !shown;
    writeOrigin(shown?.site ?? '');
    element('exposed', HTMLElement).hidden = !isExposed(shown?.site ?? '');
    this.#tabs.classList.toggle('alone', tabs.length < 2);
    showChoices(
      this.#tabs,
      tabs.map(({ tab, title }) => ({ key: tab, text: title || 'Untitled', chosen: tab === shown?.tab })),
    );
    const url = shown?.url === 'about:blank' ? '' : shown?.url;
    if (document.activeElement !== this.#address) this.#address.value = url ?? '';
  }
}

/** Lets the origin wrap only before a dot or a colon, so that a wrapped line cannot pass for a whole origin. */
function writeOrigin(site: string): void {
  const parts = site.split(/(?=[.:])/).flatMap((part) => [part, document.createElement('wbr')]);
  element('origin', HTMLElement).replaceChildren(...parts);
}

/** Handles navigation shortcuts in the viewer, because Chrome ignores them when they come by CDP. */
function takeShortcut(event: KeyboardEvent): void {
  const { key, altKey, ctrlKey, metaKey } = event;
  const chord = `${ctrlKey || metaKey ? 'Control+' : ''}${altKey ? 'Alt+' : ''}${key}`;
  const id = SHORTCUTS.get(chord);
  if (!id || document.body.dataset.screen !== 'screencast') return;
  event.preventDefault();
  const control = element(id, HTMLElement);
  if (id === 'address') control.focus();
  else control.click();
}
