import { type MessagePort, parentPort } from 'node:worker_threads';
import { keepTime } from '../../core/awake.ts';
import type { CdpParams, CdpSettings, CdpStreams, FromCdpWorker } from '../../core/cdp-api.ts';
import { channelOver } from '../../core/channel.ts';
import { fault, faultOf, PillionError, traceOf } from '../../core/fault.ts';
import { Browser } from './browser.ts';
import { type BrowserCommand, commands } from './commands.ts';
import { browserVersion, closeBrowser } from './connection/reach-chrome.ts';
import { streams } from './streams.ts';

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
process.on('unhandledRejection', (error) => console.error('cdp worker:', traceOf(error)));

async function answer(message: Request | Lifecycle): Promise<unknown> {
  if (message.call === 'closeBrowser') return closeBrowser(message.params);
  if (message.call === 'browserVersion') return browserVersion(message.params);
  if (message.call !== 'connect') return perform(message);
  browser = await Browser.connect(message.params, (news) => post({ news }));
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
    console.error('cdp worker:', traceOf(error));
    port.close();
  }
}
