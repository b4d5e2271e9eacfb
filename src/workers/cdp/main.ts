import { type MessagePort, parentPort } from 'node:worker_threads';
import type { CdpNotification, CdpParams, CdpSettings, CdpStreams, FromCdpWorker } from '../../core/cdp-api.ts';
import { channelOver } from '../../core/channel.ts';
import { codedError, fault, faultOf, logError } from '../../core/fault.ts';
import type { LanePolicy } from '../../core/lane-policy.ts';
import type { LaneId } from '../../core/tabs.ts';
import { keepTime, withTimeout } from '../../core/time.ts';
import { type Browser, connectBrowser } from './browser.ts';
import { type BrowserCommand, commands, streams } from './commands.ts';
import { Connection } from './connection/connection.ts';
import { ignoreInterrupted, TargetClosedError } from './connection/errors.ts';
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
const CLOSED = fault('TAB_NOT_FOUND', 'the tab or Chrome closed during the call', 'call listTabs');

/** The lanes' policies as their machines last sent them. The worker never changes one. */
const policies = new Map<LaneId, LanePolicy>();
const running = new Map<number, AbortController>();
let browser: Browser | undefined;
const post = (message: FromCdpWorker) => parentPort?.postMessage(message);
const givenUp = () => codedError('CANCELLED', 'the call was given up', 'call again if it is still wanted');

parentPort?.on('message', (message: Request | Lifecycle | Opening | CdpNotification) => {
  if ('stream' in message) return open(message);
  if ('abort' in message) return running.get(message.abort)?.abort(givenUp());
  if ('lane' in message) return setPolicy(message.lane, message.policy);
  const [{ id }, controller] = [message, new AbortController()];
  running.set(id, controller);
  answer(message, controller.signal)
    .finally(keepTime())
    .finally(() => running.delete(id))
    .then(
      (result) => post({ id, result }),
      (error) => post({ id, fault: error instanceof TargetClosedError ? CLOSED : faultOf(error) }),
    );
});

// An error in one tab must not end the connection that every lane shares.
process.on('unhandledRejection', ignoreInterrupted);

async function answer(message: Request | Lifecycle, signal: AbortSignal): Promise<unknown> {
  if (message.call === 'closeBrowser') return closeBrowser(message.params);
  if (message.call === 'browserVersion')
    return new BrowserTarget(await Connection.open(message.params, VERSION_MS)).ping();
  if (message.call !== 'connect') return perform(message, signal);
  policies.clear();
  for (const policy of message.params.lanes) policies.set(policy.lane, policy);
  browser = await connectBrowser(message.params, policies, (event) => post({ event }));
  // A policy may have changed while the connection was being made.
  for (const policy of policies.values()) browser.lanes.enforce(policy);
}

function setPolicy(lane: LaneId, policy: LanePolicy | undefined): void {
  if (!policy) return void policies.delete(lane);
  policies.set(lane, policy);
  browser?.lanes.enforce(policy);
}

async function closeBrowser(endpoint: string): Promise<true> {
  await withTimeout(CLOSE_MS, new BrowserTarget(await Connection.open(endpoint, CLOSE_MS)).close());
  return true;
}

function perform<Name extends BrowserCommand>({ call, params }: Request<Name>, signal: AbortSignal): unknown {
  if (!browser) throw codedError('BROWSER_LOST', 'Chrome is restarting', 'call again');
  return commands[call](browser, params, signal);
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
