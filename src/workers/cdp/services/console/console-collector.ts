import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Level } from '../../../../core/page/log-filters.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import { messageKeyOf } from '../browser-dialogs/message-key.ts';
import { type BoundedLog, clipCopy } from '../logs/bounded-log.ts';
import { type LogSource, originOfEntry } from '../logs/source.ts';
import type { NetworkLog } from '../network/network-log.ts';
import { levelOf, type Message, type SourcePosition, stringify, textOf } from './console-text.ts';

export const CONSOLE_BOUNDS = { entries: 1000, characters: 1_000_000 };

const MAX_TEXT = 4000;
/** Chrome keeps each logged object alive for the debugger, so they are released after this many messages. */
const RELEASE_EVERY = 200;
const NOT_MESSAGES = /^(clear|endGroup|profile|profileEnd)$/;
/** This is all that the `Console` domain says of an uncaught error, and it does so only while it is being enabled. */
const UNCAUGHT = /^Uncaught( \(in promise\))?$/;
const BARE_OBJECT = /\[object \w+\]/;

type NewMessage = Omit<Message, 'id' | 'tab'>;
type RuntimeEvent = Protocol.Runtime.ConsoleAPICalledEvent | Protocol.Runtime.ExceptionThrownEvent;

/**
 * Collects one session's console. A page can detect that `Runtime` is on, since Chrome then formats the stack of each
 * error that is logged. So this starts with the `Console` domain, which cannot be detected but gives only bare text.
 * When `Runtime` is enabled later, Chrome replays the latest messages, and those supply the details and uncaught errors.
 */
export class ConsoleCollector {
  readonly #source: LogSource;
  readonly #session: Session;
  readonly #log: BoundedLog<Message>;
  /** The messages from `Console`, in order. One that was not recorded, or has its details already, has no id. */
  readonly #bare: (Pick<SourcePosition, 'line' | 'column'> & { id?: number })[] = [];
  #needsReplay = false;
  #probing = false;
  #lastThrown = 0;
  /** Gathers the replay, while `Runtime.enable` is under way. */
  #replayed?: RuntimeEvent[];
  #replaying: Promise<void> = Promise.resolve();
  #runtime: 'off' | 'requested' | 'on' = 'off';
  /** For the timestamps of the latest messages, how many navigations had happened by then. */
  readonly #navigationsAt = new Map<number, number>();
  #navigations = 0;
  #unreleased = 0;

  constructor(source: LogSource, session: Session, log: BoundedLog<Message>, traffic: NetworkLog) {
    this.#source = source;
    this.#session = session;
    this.#log = log;
    session.on('Console.messageAdded', ({ message }) => this.#runtime === 'on' || this.#onBareMessage(message));
    session.on('Runtime.consoleAPICalled', (event) => this.#onRuntimeEvent(event));
    session.on('Runtime.exceptionThrown', (event) => this.#onRuntimeEvent(event));
    session.on('Log.entryAdded', ({ entry }) => {
      // A request that the person made may fail only after they have handed the tab back.
      if (!entry.networkRequestId || traffic.recorded(entry.networkRequestId)) this.#onBrowserMessage(entry);
    });
    session.subscriptions.defer(
      source.tab.events.on('frameNavigated', (event) => event.session === session && this.#navigations++),
    );
    session.post('Console.enable');
    session.post('Log.enable');
  }

  enableRuntime(): void {
    if (this.#runtime !== 'off') return;
    this.#runtime = 'requested';
    this.#replay(true);
  }

  /** Turns `Runtime` on and off again, if there is an uncaught error or a message that lacks its details. */
  async complete(): Promise<void> {
    if (this.#runtime !== 'on' && !this.#needsReplay) await this.#probe();
    if (this.#needsReplay) this.#replay(false);
    return this.#replaying;
  }

  /** Has `Console` replay its messages, only to learn whether anything has been thrown. */
  #probe(): Promise<void> {
    return new Promise((resolve) => {
      this.#session.relay('Console.disable', {}, () => {
        this.#probing = true;
      });
      this.#session.relay('Console.enable', {}, () => {
        this.#probing = false;
        resolve();
      });
    });
  }

  #replay(leaveOn: boolean): void {
    const enable = () =>
      new Promise<RuntimeEvent[]>((resolve) => {
        const replayed: RuntimeEvent[] = [];
        this.#replayed = replayed;
        this.#needsReplay = false;
        // The answer comes in order with the events, so all that precedes it is the replay.
        this.#session.relay('Runtime.enable', {}, () => {
          this.#replayed = undefined;
          if (leaveOn) this.#runtime = 'on';
          if (leaveOn) this.#session.post('Console.disable');
          for (const event of replayed) if ('exceptionDetails' in event) this.#addThrown(event);
          resolve(replayed);
        });
      });
    const run = async () => {
      if (this.#runtime === 'on') return;
      await this.#addDetails((await enable()).filter((event) => 'args' in event));
      if (!leaveOn) await this.#session.send('Runtime.disable').catch(ignoreClosed);
    };
    // In a new tab the command must be sent at once, ahead of the navigation that follows.
    this.#replaying = this.#bare.length === 0 ? run() : this.#replaying.then(run);
  }

  #addThrown(event: Protocol.Runtime.ExceptionThrownEvent): void {
    const { isWorker, isShared } = this.#session;
    // The page's own `Log` has reported a dedicated worker's errors already, though not its rejected promises.
    const known = isWorker && !isShared && !event.exceptionDetails.text.includes('(in promise)');
    if (event.timestamp > this.#lastThrown && !known) this.#add(messageIn(event), event.timestamp);
    this.#lastThrown = Math.max(this.#lastThrown, event.timestamp);
  }

  /** Chrome replays only its latest messages, so the two lists are matched from their ends. */
  async #addDetails(replayed: RuntimeEvent[]): Promise<void> {
    let end = this.#bare.length;
    const work = replayed.toReversed().map(async (event) => {
      const { line, column } = messageIn(event);
      const index = this.#bare.findLastIndex((each, at) => at < end && each.line === line && each.column === column);
      if (index < 0) return;
      end = index;
      const bare = this.#bare[index] ?? {};
      const { id } = bare;
      bare.id = undefined;
      if (!id) return;
      const args = 'args' in event && (await Promise.all(event.args.map((arg) => this.#withPreview(arg))));
      const detailed = messageIn(args ? { ...event, args } : event);
      this.#log.change(id, (message) => Object.assign(message, detailed));
    });
    await Promise.all(work);
  }

  async #withPreview(object: Protocol.Runtime.RemoteObject): Promise<Protocol.Runtime.RemoteObject> {
    const { objectId, type, subtype, preview } = object;
    if (type !== 'object' || subtype === 'error' || preview || !objectId) return object;
    const functionDeclaration = 'function () { return this; }';
    const request = { objectId, functionDeclaration, generatePreview: true, silent: true };
    return (await this.#session.send('Runtime.callFunctionOn', request).catch(ignoreClosed))?.result ?? object;
  }

  #onBareMessage({ text, level, url, line, column }: Protocol.Console.ConsoleMessage): void {
    if (text.startsWith(messageKeyOf(this.#source.tab))) return;
    this.#needsReplay ||= UNCAUGHT.test(text);
    if (this.#probing || UNCAUGHT.test(text)) return;
    const id = this.#add({ level: levelOf(level), text, url, line, column });
    if (this.#bare.push({ id, line, column }) > CONSOLE_BOUNDS.entries) this.#bare.shift();
    this.#needsReplay ||= id !== undefined && BARE_OBJECT.test(text);
  }

  #onRuntimeEvent(event: RuntimeEvent): void {
    // Chrome replays the messages of a page that comes back from the back/forward cache.
    const seenBefore = (this.#navigationsAt.get(event.timestamp) ?? this.#navigations) < this.#navigations;
    if (!seenBefore) this.#navigationsAt.set(event.timestamp, this.#navigations);
    dropOldest(this.#navigationsAt, CONSOLE_BOUNDS.entries * 2);
    if (this.#replayed) return void this.#replayed.push(event);
    if (this.#runtime !== 'on' || seenBefore || ('type' in event && NOT_MESSAGES.test(event.type))) return;
    this.#add(messageIn(event));
    if (++this.#unreleased % RELEASE_EVERY === 0)
      this.#session.post('Runtime.releaseObjectGroup', { objectGroup: 'console' });
  }

  #onBrowserMessage({ source, level, text, url, lineNumber }: Protocol.Log.LogEntry): void {
    // A worker's own collector gets all but its uncaught errors. The favicon is Chrome's request, not the page's.
    if ((source === 'worker' && !/^Uncaught (?!\(in promise)/.test(text)) || url?.endsWith('/favicon.ico')) return;
    const line = lineNumber === undefined ? undefined : lineNumber + 1;
    this.#add({ level: levelOf(level), text, url, line, from: source === 'worker' ? source : 'browser' });
  }

  #add({ text, url, ...rest }: NewMessage, at?: number): number | undefined {
    const { tab, recording } = this.#source;
    if (!recording(this.#session, at)) return undefined;
    const clipped = { text: clipCopy(text, MAX_TEXT), url: url && clipCopy(url, MAX_TEXT) };
    return this.#log.add((id) => ({ id, tab: tab.id, from: originOfEntry(this.#session), ...rest, ...clipped })).id;
  }
}

function messageIn(event: RuntimeEvent): NewMessage {
  const message = (level: Level, text: string, at?: { url?: string; lineNumber: number; columnNumber: number }) => ({
    level,
    text: clipCopy(text, MAX_TEXT),
    url: at?.url && clipCopy(at.url, MAX_TEXT),
    line: at && at.lineNumber + 1,
    column: at && at.columnNumber + 1,
  });
  if ('args' in event) return message(levelOf(event.type), textOf(event.args), event.stackTrace?.callFrames[0]);
  const { text, exception, stackTrace, ...at } = event.exceptionDetails;
  const thrown = exception && UNCAUGHT.test(text) ? `${text} ${stringify(exception)}` : text;
  return message('error', thrown, { ...at, url: at.url ?? stackTrace?.callFrames[0]?.url });
}
