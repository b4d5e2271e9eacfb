import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Connection } from '../../connection/connection.ts';
import type { Tab } from '../../targets/tab.ts';
import { ViewerScripts } from './viewer-scripts.ts';

/**
 * Chrome opens a menu, a list or a file chooser over the whole display, whichever tab it is for, and gives it the keys.
 * No agent can see one, so until `signal` aborts, the tabs that `which` picks open none.
 */
export function suppressNativePopups(
  { tabs, connection }: Browser,
  which: (tab: Tab) => boolean,
  signal: AbortSignal,
): void {
  const begin = (tab: Tab) => which(tab) && muffleTab(connection, tab, signal).catch(alreadyGone);
  tabs.all().forEach(begin);
  tabs.on('opened', begin);
  signal.addEventListener('abort', () => tabs.off('opened', begin));
}

async function muffleTab(connection: Connection, tab: Tab, signal: AbortSignal): Promise<void> {
  const session = await connection.attach(tab.targetId);
  if (signal.aborted) return connection.detach(session);
  const scripts = new ViewerScripts(connection, {
    session: (each) => void each.send('Page.setInterceptFileChooserDialog', { enabled: true }).catch(alreadyGone),
    script: (script) => signal.aborted || script.call('muffle'),
  });
  scripts.follow(session);
  const end = () => scripts.leave(session);
  signal.addEventListener('abort', end);
  session.once('gone', () => signal.removeEventListener('abort', end));
}
