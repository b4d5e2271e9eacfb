import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { type Fault, logError, PillionError } from '../../../core/fault.ts';
import type * as injected from '../../../injected/index.ts';
import { CdpError, errorOfRefusal, ignoreClosed, ignoreInterrupted } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import type { Frame } from './frames.ts';

type Exports = typeof injected;
type Method = keyof Exports;
type Result<Name extends Method> = Awaited<ReturnType<Exports[Name]>>;
/** A node crosses into the page as a handle, and everything else as JSON. */
type Arguments<Name extends Method, Given = Parameters<Exports[Name]>> = {
  [Index in keyof Given]: Given[Index] extends { nodeType: number } ? Handle : Given[Index];
} & unknown[];
type Interruptible = <Value>(work: Promise<Value>) => Promise<Value>;

export class Handle {
  readonly objectId: string | undefined;

  constructor(objectId: string | undefined) {
    this.objectId = objectId;
  }
}

/** Handles in this group last until the tool's call ends. */
export const CALL_GROUP = 'pillion-call';

/** A queued call waits this long for another call to travel with. */
const QUEUE_MS = 20;
/** A queued call may fail only because its element has gone, which the next real call will find out too. */
const RUN_QUEUED = 'for (const [each, ...given] of queued) try { this[each](...given); } catch {}';
const AT_ONCE = `function (queued, name, ...args) { ${RUN_QUEUED} return name && this[name](...args); }`;
const AFTER_TASK = `function (queued, name, ...args) { ${RUN_QUEUED} return this.afterTask().then(() => [this[name](...args), this.isStill()]); }`;

let source: string | undefined;
let lastDocumentId = 0;

/** The code of `src/injected` in one document. It runs in an isolated world, which the page cannot see or change. */
export class InjectedScript {
  readonly documentId = ++lastDocumentId;
  readonly frame: Frame;
  readonly session: Session;
  /** The latest call was `callAfterTask`, and by then the step had started nothing in the document. */
  still = false;
  readonly #world: { contextId: number; exportsId?: string };
  readonly #interruptible: Interruptible;
  readonly #knownFrames = new Set<string>();
  readonly #queued: unknown[][] = [];

  /** `interruptible` ends the wait for a page that cannot answer. */
  static async create(frame: Frame, interruptible: Interruptible): Promise<InjectedScript> {
    source ??= readFileSync(new URL('./injected.js', import.meta.url), 'utf8');
    const expression = `var endGuardEvent = ${endGuardEventOf(frame.id)}; ${source}`;
    const { contextId, result } = await evaluateIsolated(frame.session, frame.id, expression);
    return new InjectedScript(frame, { contextId, exportsId: result.objectId }, interruptible);
  }

  private constructor(frame: Frame, world: { contextId: number; exportsId?: string }, interruptible: Interruptible) {
    this.frame = frame;
    this.session = frame.session;
    this.#world = world;
    this.#interruptible = interruptible;
  }

  /** Calls one of the script's exports, and awaits it if it is async. */
  async call<Name extends Method>(name: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    return (await this.invoke(name, args, { returnByValue: true })).value;
  }

  /** Like `call`, but first lets the page run the timers that it has set with no delay. */
  async callAfterTask<Name extends Method>(name: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    const { value } = await this.invoke(name, args, { returnByValue: true, functionDeclaration: AFTER_TASK });
    this.still = value[1];
    return value[0] ?? undefined;
  }

  /** Calls an export whose answer is not needed. To save a round trip, it goes with the next call if that comes soon. */
  queue<Name extends Method>(name: Name, ...args: Parameters<Exports[Name]>): void {
    const flush = () => this.#queued.length > 0 && this.#relay(undefined, [], () => {});
    if (this.#queued.push([name, ...args]) === 1) setTimeout(flush, QUEUE_MS);
  }

  /** Like `call`, for an export that returns a node. */
  async handle<Name extends Method>(name: Name, ...args: Arguments<Name>): Promise<Handle> {
    return new Handle((await this.invoke(name, args, { objectGroup: CALL_GROUP })).objectId);
  }

  /** Calls an export that waits for an event, again and again, until `listener` returns false or the document goes. */
  longPoll<Name extends Method>(name: Name, args: Arguments<Name>, listener: (value: Result<Name>) => boolean): void {
    this.#relay(name, args, ({ value }) => listener(value) && this.longPoll(name, args, listener));
  }

  async resolve(backendNodeId: number): Promise<Handle> {
    const request = { backendNodeId, executionContextId: this.#world.contextId, objectGroup: CALL_GROUP };
    return new Handle((await this.#interruptible(this.session.send('DOM.resolveNode', request))).object.objectId);
  }

  /** Tells the script which element holds each of these child frames. Only Chrome can tell, across origins. */
  async noteFrames(children: Frame[]): Promise<void> {
    const note = async ({ id }: Frame) => {
      const { backendNodeId } = await this.session.send('DOM.getFrameOwner', { frameId: id });
      await this.call('noteFrame', await this.resolve(backendNodeId), id);
      this.#knownFrames.add(id);
    };
    const unknown = children.filter(({ id }) => !this.#knownFrames.has(id));
    await this.#interruptible(Promise.all(unknown.map((frame) => note(frame).catch(ignoreInterrupted))));
  }

  async invoke(
    name: Method,
    args: unknown[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    this.still = false;
    const request = { ...this.#request(name, args), ...options };
    return resultOf(await this.#interruptible(this.session.send('Runtime.callFunctionOn', request)));
  }

  /** Calls with no deadline. `done` is not called if the document goes first. */
  #relay(name: Method | undefined, args: unknown[], done: (result: Protocol.Runtime.RemoteObject) => unknown): void {
    const method = 'Runtime.callFunctionOn';
    this.session.relay(method, { ...this.#request(name, args), returnByValue: true }, (refusal, answer) => {
      if (refusal) ignoreClosed(errorOfRefusal(method, refusal));
      else
        Promise.resolve(answer as Protocol.Runtime.EvaluateResponse)
          .then(resultOf)
          .then(done)
          .catch(logError);
    });
  }

  #request(name: Method | undefined, args: unknown[]): Protocol.Runtime.CallFunctionOnRequest {
    const values = [this.#queued.splice(0), name, ...args];
    return {
      objectId: this.#world.exportsId,
      functionDeclaration: AT_ONCE,
      arguments: values.map((value) => (value instanceof Handle ? { objectId: value.objectId } : { value })),
      awaitPromise: true,
      silent: true,
    };
  }
}

/**
 * Ends the input guards that an earlier connection left in a tab. If a connection is lost during a step, its guard stays
 * in an isolated world that no later session can enter, and would block clicks and keys. An event still reaches it.
 */
export async function endInputGuards(session: Session): Promise<void> {
  const idsIn = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): string[] => [
    frame.id,
    ...childFrames.flatMap(idsIn),
  ];
  const end = (frameId: string) =>
    evaluateIsolated(session, frameId, `dispatchEvent(new Event(${endGuardEventOf(frameId)}))`);
  const { frameTree } = await session.send('Page.getFrameTree');
  const frames = [...session.children].filter(({ isWorker }) => !isWorker);
  await Promise.all(
    [...idsIn(frameTree).map(end), ...frames.map(endInputGuards)].map((work) => work.catch(ignoreClosed)),
  );
}

/** The name of the event that ends a document's input guard. A page cannot learn its frame's id, so it cannot send it. */
function endGuardEventOf(frameId: string): string {
  return JSON.stringify(`pillion-${frameId}`);
}

async function evaluateIsolated(session: Session, frameId: string, expression: string) {
  const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'pillion' });
  const contextId = world.executionContextId;
  return { contextId, result: resultOf(await session.send('Runtime.evaluate', { expression, contextId })) };
}

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  const thrown = exceptionDetails.exception ?? result;
  // Only `refuse` throws a string, and the page's own code never runs in this world.
  if (typeof thrown.value === 'string') throw new PillionError(JSON.parse(thrown.value) as Fault);
  throw new CdpError(`the page could not be read: ${thrown.description}`);
}
