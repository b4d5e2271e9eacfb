import { EventEmitter } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import { connectionLost } from '../core/browser/connection-lost.ts';
import type {
  CdpCommands,
  CdpEvent,
  CdpParams,
  CdpResult,
  CdpSettings,
  CdpStreams,
  FromCdpWorker,
} from '../core/cdp-api.ts';
import { type Channel, channelOver } from '../core/channel.ts';
import { fault, messageOf, PillionError, traceOf } from '../core/fault.ts';
import { Pending } from '../core/pending.ts';
import { Holdings } from './holdings.ts';
import { built } from './paths.ts';

const DEADLINE_MS = 60_000;

const lost = () => new PillionError(connectionLost);

/** The supervisor's end of the CDP worker. A worker serves one connection, and ends with it. */
export class Cdp extends EventEmitter<{ news: [CdpEvent] }> {
  readonly holdings: Holdings;
  readonly #pending = new Pending<unknown>();
  #worker?: Worker;
  #connected = false;

  constructor(holdings = new Holdings()) {
    super();
    this.setMaxListeners(0);
    this.holdings = holdings;
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** Loads the worker, which can happen while Chrome is still starting. */
  warmUp(): void {
    this.#worker ??= this.#start();
  }

  async connect(settings: Omit<CdpSettings, 'held'>): Promise<void> {
    this.warmUp();
    try {
      await this.call('connect', { ...settings, held: this.holdings.all() });
    } catch (cause) {
      throw new PillionError(
        fault('BROWSER_FAILED', `Chrome refused the connection: ${messageOf(cause)}`, 'run `pillion doctor`'),
        { cause },
      );
    }
    this.#connected = true;
    this.emit('news', { type: 'connected' });
  }

  /** Whether Chrome was reached. It may hang up before it answers, so a failure says nothing more. */
  async closeBrowser(endpoint: string): Promise<boolean> {
    this.warmUp();
    return this.call('closeBrowser', endpoint, 10_000).catch(() => false);
  }

  call<Name extends keyof CdpCommands>(
    call: Name,
    params: CdpParams<Name>,
    ms = DEADLINE_MS,
  ): Promise<CdpResult<Name>> {
    const worker = this.#worker;
    if (!worker) return Promise.reject(lost());
    const error = () =>
      new PillionError(fault('DEADLINE', `Chrome did not answer within ${ms / 1000} s`, 'call browserStatus'));
    return this.#pending.open((id) => worker.postMessage({ id, call, params }), { ms, error }) as Promise<
      CdpResult<Name>
    >;
  }

  /** With no browser, the channel closes at once. */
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
    void this.disconnect();
    this.emit('news', { type: 'disconnected' });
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
    else if (message.news.type === 'disconnected') this.drop();
    else {
      this.holdings.hear(message.news);
      this.emit('news', message.news);
    }
  }
}
