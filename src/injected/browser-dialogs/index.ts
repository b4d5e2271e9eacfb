// The entry of dist/browser-dialogs.js, the only code that Pillion runs in a page's own world. CDP neither reports nor
// answers most of Chrome's own dialogs, so this wraps the functions that open them. It runs before the page's scripts,
// defines no global, and is removed whole while the person has the tab.

import { externalSchemeOf } from '../../core/browser/external-protocol.ts';
import { reportCopies } from './copies.ts';
import { Installation } from './installation.ts';
import { refusePermissions } from './permissions.ts';
import { refusePersonOnly } from './person-only.ts';
import { downloadSavedFiles } from './save-picker.ts';

export function install(key: string, connection: string): void {
  const page = new Installation(key, connection);
  refusePermissions(page);
  refusePersonOnly(page);
  skipPrinting(page);
  cancelExternalNavigations(page);
  downloadSavedFiles(page);
  reportCopies(page);
}

/** The page sees what it would if the preview had been cancelled. */
function skipPrinting(page: Installation): void {
  const skip = () => {
    page.send('print', window === top ? '' : location.href);
    for (const name of ['beforeprint', 'afterprint']) dispatchEvent(new Event(name));
  };
  page.wrap('print', skip);
  page.wrap('Document.prototype.execCommand', (original, [command]) => {
    if (!/^print$/i.test(String(command))) return original();
    skip();
    return true;
  });
}

/** No `navigate` event comes for a redirect, or for the first address of a frame or a popup. The worker sees to those. */
function cancelExternalNavigations(page: Installation): void {
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener(
    'navigate',
    (event) => {
      const { url = '' } = (event as { destination?: { url: string } }).destination ?? {};
      if (!event.isTrusted || !event.cancelable || !externalSchemeOf(url)) return;
      event.preventDefault();
      page.send('application', url);
    },
    { signal: page.removed },
  );
}
