import type { ViewerMessage } from '../../core/viewer/message.ts';
import type { ShownTabs } from '../../core/viewer/screen.ts';
import { isExposed, webAddress } from '../../core/viewer/site.ts';
import { APPLE } from './device.ts';
import { element } from './dom.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';

const tabRow = element('tabs', HTMLElement);
const address = element('address', HTMLInputElement);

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
export function setUpTabBar(socket: ReconnectingSocket, focusPage: () => void): void {
  const sendAndFocus = (message: ViewerMessage) => {
    socket.send(message);
    focusPage();
  };
  tabRow.addEventListener('click', ({ target }) => {
    const button = target instanceof Element && target.closest('button');
    if (button) sendAndFocus({ type: 'pick', tab: button.value });
  });
  element('new-tab', HTMLElement).addEventListener('click', () => {
    socket.send({ type: 'open' });
    address.value = '';
    address.focus();
  });
  for (const [id, by] of Object.entries(HISTORY_STEPS))
    element(id, HTMLElement).addEventListener('click', () => sendAndFocus({ type: 'history', by }));
  element('browser', HTMLElement).addEventListener('keydown', takeShortcut, true);
  address.addEventListener('focus', () => address.select());
  address.addEventListener('input', () => address.setCustomValidity(''));
  address.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    // The focus moves on at once, and the page must not get this Enter as text.
    event.preventDefault();
    address.setCustomValidity(webAddress(address.value) ? '' : 'Type a web address, such as example.com');
    if (!address.reportValidity()) return;
    socket.send({ type: 'go', address: address.value });
    address.blur();
    focusPage();
  });
}

export function showTabBar({ shown, tabs }: ShownTabs): void {
  element('site', HTMLElement).hidden = !shown;
  writeOrigin(shown?.site ?? '');
  element('exposed', HTMLElement).hidden = !isExposed(shown?.site ?? '');
  tabRow.classList.toggle('alone', tabs.length < 2);
  // Buttons are reused, so that an update cannot swallow a click.
  const old = new Map([...tabRow.querySelectorAll('button')].map((button) => [button.value, button]));
  for (const { tab, title, owner = '' } of tabs) {
    const button = old.get(tab) ?? tabRow.appendChild(document.createElement('button'));
    const text = title || 'Untitled';
    old.delete(tab);
    Object.assign(button, {
      type: 'button',
      value: tab,
      disabled: tabs.length < 2,
      title: owner ? `${owner} – ${text}` : text,
      ariaPressed: String(tab === shown?.tab),
    });
    const whose = Object.assign(document.createElement('bdi'), { className: 'owner', textContent: owner });
    if (button.textContent !== owner + text) button.replaceChildren(owner && whose, text);
  }
  for (const button of old.values()) button.remove();
  const url = shown?.url === 'about:blank' ? '' : shown?.url;
  if (document.activeElement !== address) address.value = url ?? '';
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
