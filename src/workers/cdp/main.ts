import { type MessagePort, parentPort } from 'node:worker_threads';
import { keepTime } from '../../core/awake.ts';
import type { CdpParams, CdpSettings, CdpStreams, FromCdpWorker } from '../../core/cdp-api.ts';
import { channelOver } from '../../core/channel.ts';
import { fault, faultOf, logError, PillionError } from '../../core/fault.ts';
import { withTimeout } from '../../core/with-timeout.ts';
import { type Browser, connectBrowser } from './browser.ts';
import { type BrowserCommand, commands, streams } from './commands.ts';
import { Connection } from './connection/connection.ts';
import { ignoreInterrupted } from './connection/errors.ts';
import { BrowserTarget } from './targets/browser-target.ts';

// The CDP worker thread: the only place that talks to Chrome.

type Request<Name extends BrowserCommand = BrowserCommand> = { id: number; call: Name; params: CdpParams<Name> };
type Opening<Name extends keyof CdpStreams = keyof CdpStreams> = {
  stream: Name;
  params: CdpStreams[Name]['params'];
  port: MessagePort;
};
type Lifecycle =
  | { id: number; call: 'connect'; params: CdpSettings }
  | { id: number; call: 'closeBrowser'; params: string }
  | { id: number; call: 'browserVersion'; params: string };

const CLOSE_MS = 3000;
const VERSION_MS = 30_000;

let browser: Browser | undefined;
const post = (message: FromCdpWorker) => parentPort?.postMessage(message);

parentPort?.on('message', (message: Request | Lifecycle | Opening) => {
  if ('stream' in message) return open(message);
  const { id } = message;
  answer(message)
    .finally(keepTime())
    .then(
      (result) => post({ id, result }),
      (error) => post({ id, fault: faultOf(error) }),
    );
});

// One tab's trouble must not take every lane's connection down with it.
process.on('unhandledRejection', ignoreInterrupted);

async function answer(message: Request | Lifecycle): Promise<unknown> {
  if (message.call === 'closeBrowser') return closeBrowser(message.params);
  if (message.call === 'browserVersion')
    return new BrowserTarget(await Connection.open(message.params, VERSION_MS)).ping();
  if (message.call !== 'connect') return perform(message);
  browser = await connectBrowser(message.params, (news) => post({ news }));
}

async function closeBrowser(endpoint: string): Promise<true> {
  await withTimeout(CLOSE_MS, new BrowserTarget(await Connection.open(endpoint, CLOSE_MS)).close());
  return true;
}

function perform<Name extends BrowserCommand>({ call, params }: Request<Name>): unknown {
  if (!browser) throw new PillionError(fault('BROWSER_LOST', 'Chrome is restarting', 'call again'));
  return commands[call](browser, params);
}

function open<Name extends keyof CdpStreams>({ stream, params, port }: Opening<Name>): void {
  try {
    if (browser) streams[stream](browser, params, channelOver(port));
    else port.close();
  } catch (error) {
    logError(error);
    port.close();
  }
}
