import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { type Fault, PillionError } from '../../../core/fault.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type * as agent from '../../../injected/index.ts';
import { CdpError, type Session } from '../connection/session.ts';
import { liftingEventOf } from '../page/lift-guards.ts';
import type { Frame } from './frames.ts';
import { isolatedWorldOf } from './isolated-world.ts';

type Agent = typeof agent;
type Method = { [Name in keyof Agent]: Agent[Name] extends (...args: never[]) => unknown ? Name : never }[keyof Agent];
/** A node crosses into the page as a handle, and everything else as JSON. */
type Arguments<Given> = { [Index in keyof Given]: Given[Index] extends Node ? Handle : Given[Index] };

export class Handle {
  readonly objectId: string | undefined;

  constructor(objectId: string | undefined) {
    this.objectId = objectId;
  }
}

/** Handles in this group last until the tool's call ends. */
export const CALL_GROUP = 'pillion-call';

const RIDE_MS = 20;
const TOLD = 'for (const [each, ...given] of told) try { this[each](...given); } catch {}';
const AT_ONCE = `function (told, name, ...args) { ${TOLD} return name && this[name](...args); }`;
const AFTER_TASK = `function (told, name, ...args) { ${TOLD} return this.afterTask().then(() => [this[name](...args), this.isStill()]); }`;

let source: string | undefined;
let lastWorld = 0;

/** The agent in one document. */
export class InjectedScript {
  readonly documentId = ++lastWorld;
  readonly frame: Frame;
  readonly session: Session;
  /** The last thing asked of it was `callAfterTask`, and by then the step had set nothing going in the document. */
  still = false;
  readonly #contextId: number;
  readonly #agentId: string | undefined;
  readonly #guard: <Value>(work: Promise<Value>) => Promise<Value>;
  #told: unknown[][] = [];

  /** `guard` ends the wait for a page that cannot answer. */
  static async create(frame: Frame, guard: <Value>(work: Promise<Value>) => Promise<Value>): Promise<InjectedScript> {
    source ??= readFileSync(new URL('./page-agent.js', import.meta.url), 'utf8');
    const { session, id: frameId } = frame;
    const contextId = await isolatedWorldOf(frame);
    const expression = `var liftingEvent = ${liftingEventOf(frameId)}; ${source}`;
    const { objectId } = resultOf(await session.send('Runtime.evaluate', { expression, contextId }));
    return new InjectedScript(frame, contextId, objectId, guard);
  }

  private constructor(
    frame: Frame,
    contextId: number,
    agentId: string | undefined,
    guard: <Value>(work: Promise<Value>) => Promise<Value>,
  ) {
    this.frame = frame;
    this.session = frame.session;
    this.#contextId = contextId;
    this.#agentId = agentId;
    this.#guard = guard;
  }

  /** Calls one of the agent's exports, and awaits it if it is async. */
  async call<Name extends Method>(
    name: Name,
    ...args: Arguments<Parameters<Agent[Name]>>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    return (await this.invoke(name, args, { returnByValue: true })).value;
  }

  /** The same, once the timers have run that the page set for "right after this event". */
  async callAfterTask<Name extends Method>(
    name: Name,
    ...args: Arguments<Parameters<Agent[Name]>>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    const { value } = await this.invoke(name, args, { returnByValue: true, functionDeclaration: AFTER_TASK });
    this.still = value[1];
    return value[0] ?? undefined;
  }

  /** For an export whose answer, or failure, need not be heard. It rides with the next call, if that comes soon. */
  tell<Name extends Method>(name: Name, ...args: Parameters<Agent[Name]>): void {
    if (this.#told.push([name, ...args]) === 1)
      setTimeout(() => this.#told.length > 0 && this.invoke(undefined, [], {}).catch(alreadyGone), RIDE_MS);
  }

  /** Like `call`, for an export that gives a node. */
  async handle<Name extends Method>(name: Name, ...args: Arguments<Parameters<Agent[Name]>>): Promise<Handle> {
    return new Handle((await this.invoke(name, args, { objectGroup: CALL_GROUP })).objectId);
  }

  async resolve(backendNodeId: number): Promise<Handle> {
    const request = { backendNodeId, executionContextId: this.#contextId, objectGroup: CALL_GROUP };
    return new Handle((await this.#guard(this.session.send('DOM.resolveNode', request))).object.objectId);
  }

  async invoke(
    name: Method | undefined,
    args: object,
    how: Partial<Protocol.Runtime.CallFunctionOnRequest>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    this.still = false;
    const request = {
      objectId: this.#agentId,
      functionDeclaration: AT_ONCE,
      arguments: [this.#told.splice(0), name, ...Object.values(args)].map((value) =>
        value instanceof Handle ? { objectId: value.objectId } : { value },
      ),
      awaitPromise: true,
      silent: true,
      ...how,
    };
    return resultOf(await this.#guard(this.session.send('Runtime.callFunctionOn', request)));
  }
}

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  const thrown = exceptionDetails.exception ?? result;
  // Only `refuse` throws a string, and the page's own code never runs in this world.
  if (typeof thrown.value === 'string') throw new PillionError(JSON.parse(thrown.value) as Fault);
  throw new CdpError(`the page could not be read: ${thrown.description}`);
}
