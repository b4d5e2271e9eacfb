import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';

/** Script threads connect here, past the supervisor's own thread. What serves them is loaded with the first. */
export async function listenForViews(browser: Browser): Promise<void> {
  const server = createServer(async (socket) => {
    socket.on('error', alreadyGone);
    (await import('./serve.ts')).serveView(browser, socket);
  });
  if (process.platform !== 'win32') rmSync(browser.settings.viewSocket, { force: true });
  await once(server.listen(browser.settings.viewSocket), 'listening');
}
