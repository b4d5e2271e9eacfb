import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import { type BoundedLog, clipCopy } from '../logs/bounded-log.ts';
import type { Source } from '../logs/source.ts';
import type { NetworkLog } from '../network/network-log.ts';
import { levelOf, type Message, type Place, spell, textOf } from './console-text.ts';

export const CONSOLE_BOUNDS = { entries: 1000, characters: 1_000_000 };
const MAX_TEXT = 4000;
/** The page's objects are let go after this many messages, or Chrome would keep them for us. */
const RELEASE_EVERY = 200;
const NOT_MESSAGES = /^(clear|endGroup|profile|profileEnd)$/;
/** All that the quiet domain says of an uncaught error, and only as it is turned on. */
const UNCAUGHT = /^Uncaught( \(in promise\))?$/;
const BARE_OBJECT = /\[object \w+\]/;

type Said = Omit<Message, 'id' | 'tab'>;
type Told = Protocol.Runtime.ConsoleAPICalledEvent | Protocol.Runtime.ExceptionThrownEvent;

/**
 * Hears one session's console. A page can tell that `Runtime` is on, since Chrome then formats the stack of each error
 * that it logs. So this starts with `Console`, which a page cannot sense but which gives only bare text, and takes the
 * detail and the uncaught errors from what `Runtime` replays when it is turned on.
 */
export class ConsoleCollector {
  readonly #source: Source;
  readonly #log: BoundedLog<Message>;
  /** What `Console` has said, in order. A message that was not recorded has no id. */
  #heard: (Pick<Place, 'line' | 'column'> & { id?: number })[] = [];
  #wanting = false;
  #probing = false;
  #lastThrown = 0;
  #replayed?: Told[];
  #replaying: Promise<void> = Promise.resolve();
  #staying = false;
  #close = false;
  /** When the latest messages were said, and after how many navigations. */
  readonly #stamps = new Map<number, number>();
  #navigations = 0;
  #unreleased = 0;

  constructor(source: Source, log: BoundedLog<Message>, traffic: NetworkLog) {
    this.#source = source;
    this.#log = log;
    const { session } = source;
    session.on('Console.messageAdded', ({ message }) => this.#close || this.#hearBare(message));
    session.on('Runtime.consoleAPICalled', (told) => this.#hear(told));
    session.on('Runtime.exceptionThrown', (told) => this.#hear(told));
    session.on('Log.entryAdded', ({ entry }) => {
      // A request of the person's may fail after they have handed back.
      if (!entry.networkRequestId || traffic.recorded(entry.networkRequestId)) this.#hearBrowser(entry);
    });
    session.on('Page.frameNavigated', () => this.#navigations++);
    session.send('Console.enable').catch(alreadyGone);
    session.send('Log.enable').catch(alreadyGone);
  }

  /** From now on `Runtime` stays on. */
  listenClosely(): void {
    if (!this.#staying) this.#replay(true);
    this.#staying = true;
  }

  /** Turns `Runtime` on and off again, if a message needs it. */
  async fillIn(): Promise<void> {
    if (!this.#close && !this.#wanting) await this.#probe();
    if (this.#wanting) this.#replay(false);
    return this.#replaying;
  }

  /** Has `Console` repeat itself, to learn whether anything has been thrown. */
  #probe(): Promise<void> {
    const { session } = this.#source;
    return new Promise((resolve) => {
      session.relay('Console.disable', {}, () => {
        this.#probing = true;
      });
      session.relay('Console.enable', {}, () => {
        this.#probing = false;
        resolve();
      });
    });
  }

  #replay(stay: boolean): void {
    const { session } = this.#source;
    const enable = () =>
      new Promise<Told[]>((resolve) => {
        const replayed: Told[] = [];
        this.#replayed = replayed;
        this.#wanting = false;
        // The answer comes in order with the events: what precedes it is the replay.
        session.relay('Runtime.enable', {}, () => {
          this.#replayed = undefined;
          this.#close = stay;
          if (stay) session.send('Console.disable').catch(alreadyGone);
          for (const told of replayed) if ('exceptionDetails' in told) this.#addThrown(told);
          resolve(replayed);
        });
      });
    const run = async () => {
      if (this.#close) return;
      await this.#addDetail((await enable()).filter((told) => 'args' in told));
      if (!stay) await session.send('Runtime.disable').catch(alreadyGone);
    };
    // The first must be sent at once, ahead of the navigation that follows it.
    this.#replaying = this.#heard.length === 0 ? run() : this.#replaying.then(run);
  }

  #addThrown({ timestamp, ...rest }: Protocol.Runtime.ExceptionThrownEvent): void {
    const { from, shared } = this.#source;
    // The page's own log has told of a dedicated worker's errors, though not of its promises.
    const known = from === 'worker' && !shared && !rest.exceptionDetails.text.includes('(in promise)');
    if (timestamp > this.#lastThrown && !known) this.#add(saidIn({ timestamp, ...rest }), timestamp);
    this.#lastThrown = Math.max(this.#lastThrown, timestamp);
  }

  /** Chrome replays only its latest messages, so the two lists are matched from their ends. */
  async #addDetail(replayed: Told[]): Promise<void> {
    let end = this.#heard.length;
    const work = replayed.toReversed().map(async (told) => {
      const { line, column } = saidIn(told);
      const index = this.#heard.findLastIndex((each, at) => at < end && each.line === line && each.column === column);
      if (index < 0) return;
      end = index;
      const heard = this.#heard[index] ?? {};
      const { id } = heard;
      heard.id = undefined;
      if (!id) return;
      const args = 'args' in told && (await Promise.all(told.args.map((arg) => this.#withPreview(arg))));
      const said = saidIn(args ? { ...told, args } : told);
      this.#log.change(id, (message) => Object.assign(message, said));
    });
    await Promise.all(work);
  }

  async #withPreview(object: Protocol.Runtime.RemoteObject): Promise<Protocol.Runtime.RemoteObject> {
    const { objectId, type, subtype, preview } = object;
    if (type !== 'object' || subtype === 'error' || preview || !objectId) return object;
    const request = {
      objectId,
      functionDeclaration: 'function () { return this; }',
      generatePreview: true,
      silent: true,
    };
    return (await this.#source.session.send('Runtime.callFunctionOn', request).catch(alreadyGone))?.result ?? object;
  }

  #hearBare({ text, level, url, line, column }: Protocol.Console.ConsoleMessage): void {
    this.#wanting ||= UNCAUGHT.test(text);
    if (this.#probing || UNCAUGHT.test(text)) return;
    const id = this.#add({ level: levelOf(level), text, url, line, column });
    if (this.#heard.push({ id, line, column }) > CONSOLE_BOUNDS.entries) this.#heard.shift();
    this.#wanting ||= id !== undefined && BARE_OBJECT.test(text);
  }

  #hear(told: Told): void {
    // A page that comes back from the cache has its messages replayed.
    const old = (this.#stamps.get(told.timestamp) ?? this.#navigations) < this.#navigations;
    if (!old) this.#stamps.set(told.timestamp, this.#navigations);
    dropOldest(this.#stamps, CONSOLE_BOUNDS.entries * 2);
    if (this.#replayed) return void this.#replayed.push(told);
    if (!this.#close || old || ('type' in told && NOT_MESSAGES.test(told.type))) return;
    this.#add(saidIn(told));
    if (++this.#unreleased % RELEASE_EVERY === 0)
      this.#source.session.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }).catch(alreadyGone);
  }

  #hearBrowser({ source, level, text, url, lineNumber }: Protocol.Log.LogEntry): void {
    // A worker's own ear hears all but its uncaught errors. Chrome asks for the icon by itself.
    if ((source === 'worker' && !/^Uncaught (?!\(in promise)/.test(text)) || url?.endsWith('/favicon.ico')) return;
    const line = lineNumber === undefined ? undefined : lineNumber + 1;
    this.#add({ level: levelOf(level), text, url, line, from: source === 'worker' ? source : 'browser' });
  }

  #add({ text, url, ...rest }: Said, at?: number): number | undefined {
    const { tab, from, recording } = this.#source;
    if (!recording(at)) return undefined;
    const kept = { text: clipCopy(text, MAX_TEXT), url: url && clipCopy(url, MAX_TEXT) };
    return this.#log.add((id) => ({ id, tab: tab.id, from, ...rest, ...kept })).id;
  }
}

function saidIn(told: Told): Said {
  const said = (
    level: Said['level'],
    text: string,
    at?: { url?: string; lineNumber: number; columnNumber: number },
  ) => ({
    level,
    text: clipCopy(text, MAX_TEXT),
    url: at?.url && clipCopy(at.url, MAX_TEXT),
    line: at && at.lineNumber + 1,
    column: at && at.columnNumber + 1,
  });
  if ('args' in told) return said(levelOf(told.type), textOf(told.args), told.stackTrace?.callFrames[0]);
  const { text, exception, stackTrace, ...at } = told.exceptionDetails;
  const thrown = exception && UNCAUGHT.test(text) ? `${text} ${spell(exception)}` : text;
  return said('error', thrown, { ...at, url: at.url ?? stackTrace?.callFrames[0]?.url });
}
