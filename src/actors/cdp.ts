import { EventEmitter } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import type {
  CdpCalls,
  CdpNews,
  CdpParams,
  CdpResult,
  CdpSettings,
  CdpStreams,
  FromCdpWorker,
} from '../core/cdp-api.ts';
import { type Channel, channelOver } from '../core/channel.ts';
import { fault, messageOf, PillionError } from '../core/fault.ts';
import { Pending } from '../core/pending.ts';
import { built } from './paths.ts';

const DEADLINE_MS = 60_000;

const lost = () =>
  new PillionError(
    fault('BROWSER_LOST', 'Chrome went away during the call', 'call again; it restarts by itself, without its tabs'),
  );

/** The supervisor's end of the CDP worker. A worker serves one Chrome, and ends with it. */
export class Cdp extends EventEmitter<{ news: [CdpNews] }> {
  readonly #pending = new Pending<unknown>();
  #worker?: Worker;
  #lastTab = 0;

  /** Loads the worker, which can happen while Chrome is still starting. */
  warmUp(): void {
    this.#worker ??= this.#start();
  }

  async connect(settings: Omit<CdpSettings, 'lastTab'>): Promise<void> {
    this.warmUp();
    try {
      await this.call('connect', { ...settings, lastTab: this.#lastTab });
    } catch (cause) {
      throw new PillionError(
        fault('BROWSER_FAILED', `Chrome refused the connection: ${messageOf(cause)}`, 'run `pillion doctor`'),
        { cause },
      );
    }
  }

  /** Chrome may hang up before it answers, so a failure says nothing about whether it is closing. */
  async closeBrowser(endpoint: string): Promise<true> {
    this.warmUp();
    await this.call('closeBrowser', endpoint).catch(() => undefined);
    return true;
  }

  call<Name extends keyof CdpCalls>(call: Name, params: CdpParams<Name>, ms = DEADLINE_MS): Promise<CdpResult<Name>> {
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
    this.#pending.rejectAll(lost());
    await worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(built('cdp-worker.js'));
    worker.on('message', (message: FromCdpWorker) => this.#worker === worker && this.#receive(message));
    worker.on('error', (error) => console.error('cdp worker:', error));
    worker.on('exit', () => {
      if (this.#worker !== worker) return;
      void this.disconnect();
      this.emit('news', { type: 'disconnected' });
    });
    return worker;
  }

  #receive(message: FromCdpWorker): void {
    if ('result' in message) this.#pending.resolve(message.id, message.result);
    else if ('fault' in message) this.#pending.reject(message.id, new PillionError(message.fault));
    else {
      if (message.news.type === 'tab.opened') this.#lastTab = Number(message.news.tab.slice(1));
      this.emit('news', message.news);
    }
  }
}
