import { type ShownTabs, webAddress } from '../../core/screen.ts';
import { element, offer, onChoice, write } from './dom.ts';
import type { Line } from './line.ts';

/** The site that is shown, and what a screencast lacks of Chrome's own bar: its tabs and its address. */
export class TabBar {
  readonly #tabs = element('tabs', HTMLElement);
  readonly #address = element('address', HTMLInputElement);

  constructor(line: Line, focusPage: () => void) {
    const address = this.#address;
    onChoice(this.#tabs, (tab) => {
      line.send({ type: 'pick', tab });
      focusPage();
    });
    element('new-tab', HTMLElement).addEventListener('click', () => {
      line.send({ type: 'open' });
      address.value = '';
      address.focus();
    });
    address.addEventListener('focus', () => address.select());
    address.addEventListener('input', () => address.setCustomValidity(''));
    address.addEventListener('keydown', ({ key, isComposing }) => {
      if (key !== 'Enter' || isComposing) return;
      address.setCustomValidity(webAddress(address.value) ? '' : 'Type a web address, such as example.com');
      if (!address.reportValidity()) return;
      line.send({ type: 'go', address: address.value });
      address.blur();
      focusPage();
    });
  }

  show({ shown, tabs }: Omit<ShownTabs, 'type'>): void {
    element('site', HTMLElement).hidden = !shown;
    write('origin', shown?.site ?? '');
    offer(
      this.#tabs,
      tabs.map(({ tab, title }) => ({ key: tab, text: title || 'Untitled', chosen: tab === shown?.tab })),
    );
    const url = shown?.url === 'about:blank' ? '' : shown?.url;
    if (document.activeElement !== this.#address) this.#address.value = url ?? '';
  }
}
