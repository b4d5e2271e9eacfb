import { MessageChannel, Worker } from 'node:worker_threads';
import { connectionLost } from '../core/browser/connection-lost.ts';
import type {
  CdpCommands,
  CdpEvent,
  CdpNotification,
  CdpParams,
  CdpResult,
  CdpSettings,
  CdpStreams,
  FromCdpWorker,
} from '../core/cdp-api.ts';
import { type Channel, channelOver } from '../core/channel.ts';
import { Emitter } from '../core/emitter.ts';
import { codedError, ignoreCodes, logError, messageOf, PillionError, traceOf } from '../core/fault.ts';
import type { LanePolicy } from '../core/lane-policy.ts';
import { Pending } from '../core/pending.ts';
import type { LaneId } from '../core/tabs.ts';
import { built } from './paths.ts';

/** The time limit of a command that is given neither a limit nor a signal. */
const COMMAND_MS = 60_000;

const lost = () => new PillionError(connectionLost);

/** The browser's machine deals with a Chrome that is lost or frozen, and a lane's machine with a closed tab. */
export const ignoreLost = ignoreCodes('BROWSER_LOST', 'DEADLINE', 'TAB_NOT_FOUND');

/** The highest tab number so far. It is shared memory, so that the workers of two browsers never use the same id. */
export function tabCounter(last = 0): BigInt64Array {
  return new BigInt64Array(new SharedArrayBuffer(8)).fill(BigInt(last));
}

/** The supervisor's end of the CDP worker. A worker serves one connection to Chrome, and ends with it. */
export class Cdp extends Emitter<{ event: [CdpEvent] }> {
  readonly #lastTab: BigInt64Array;
  /** Each lane's latest policy, with which the next worker starts. */
  readonly #policies = new Map<LaneId, LanePolicy>();
  readonly #pending = new Pending<unknown>();
  #worker?: Worker;
  #connected = false;

  constructor(lastTab = tabCounter()) {
    super();
    this.#lastTab = lastTab;
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** Loads the worker, which can happen while Chrome is still starting. */
  warmUp(): void {
    this.#worker ??= this.#start();
  }

  async connect(settings: Omit<CdpSettings, 'lanes' | 'lastTab'>): Promise<void> {
    this.warmUp();
    try {
      await this.call('connect', { ...settings, lanes: [...this.#policies.values()], lastTab: this.#lastTab });
    } catch (cause) {
      const what = `Chrome refused the connection: ${messageOf(cause)}`;
      throw codedError('BROWSER_FAILED', what, 'run `pillion doctor`', { cause });
    }
    this.#connected = true;
    this.emit('event', { type: 'connected' });
  }

  /** Passes on a lane's policy. Without a policy, the lane has ended. */
  setPolicy(lane: LaneId, policy?: LanePolicy): void {
    if (policy) this.#policies.set(lane, policy);
    else this.#policies.delete(lane);
    this.#worker?.postMessage({ lane, policy } satisfies CdpNotification);
  }

  /** Returns whether Chrome was reached. It may hang up before it answers, so a failure says nothing more. */
  async closeBrowser(endpoint: string): Promise<boolean> {
    this.warmUp();
    return this.call('closeBrowser', endpoint, 10_000).catch(() => false);
  }

  /** Runs a command in the worker. `limit` is a time in milliseconds, or the signal of the call that it is part of. */
  async call<Name extends keyof CdpCommands>(
    call: Name,
    params: CdpParams<Name>,
    limit: number | AbortSignal = COMMAND_MS,
  ): Promise<CdpResult<Name>> {
    const worker = this.#worker;
    if (!worker) throw lost();
    const send = (id: number) => worker.postMessage({ id, call, params });
    if (typeof limit === 'number') {
      const what = `Chrome did not answer within ${limit / 1000} s`;
      const error = () => codedError('DEADLINE', what, 'call browserStatus');
      return this.#pending.open(send, { ms: limit, error }) as Promise<CdpResult<Name>>;
    }
    limit.throwIfAborted();
    return this.#pending.open((id) => {
      limit.addEventListener('abort', () => {
        worker.postMessage({ abort: id } satisfies CdpNotification);
        this.#pending.reject(id, limit.reason);
      });
      send(id);
    }) as Promise<CdpResult<Name>>;
  }

  /** Like `call`, for a command that the caller can do without. It never fails, and logs an unexpected error. */
  attempt<Name extends keyof CdpCommands>(call: Name, params: CdpParams<Name>, ms?: number) {
    return this.call(call, params, ms).catch(ignoreLost).catch(logError);
  }

  /** Opens a stream from the worker. With no worker, the channel closes at once. */
  open<Name extends keyof CdpStreams>(
    stream: Name,
    params: CdpStreams[Name]['params'],
  ): Channel<CdpStreams[Name]['up'], CdpStreams[Name]['down']> {
    const { port1, port2: port } = new MessageChannel();
    if (this.#worker) this.#worker.postMessage({ stream, params, port }, [port]);
    else port.close();
    return channelOver(port1);
  }

  async disconnect(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    this.#connected = false;
    this.#pending.rejectAll(lost());
    await worker?.terminate();
  }

  /** Gives up a connection that has closed or does not answer. */
  drop(): void {
    this.disconnect().catch(logError);
    this.emit('event', { type: 'disconnected' });
  }

  #start(): Worker {
    const worker = new Worker(built('cdp-worker.js'));
    worker.on('message', (message: FromCdpWorker) => this.#worker === worker && this.#receive(message));
    worker.on('error', (error) => console.error('cdp worker:', traceOf(error)));
    worker.on('exit', () => this.#worker === worker && this.drop());
    return worker;
  }

  #receive(message: FromCdpWorker): void {
    if ('result' in message) this.#pending.resolve(message.id, message.result);
    else if ('fault' in message) this.#pending.reject(message.id, new PillionError(message.fault));
    else if (message.event.type === 'disconnected') this.drop();
    else this.emit('event', message.event);
  }
}
