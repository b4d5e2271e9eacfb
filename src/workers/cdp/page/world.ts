import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { type Fault, PillionError } from '../../../core/fault.ts';
import { CdpError, type Session } from '../connection/session.ts';
import type { Frame } from '../tabs/frames.ts';
import type * as agent from './agent/index.ts';
import { liftingEventOf } from './lift-guards.ts';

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

let source: string | undefined;
let lastWorld = 0;

/** The agent in one document. */
export class World {
  readonly number = ++lastWorld;
  readonly frame: Frame;
  readonly session: Session;
  readonly contextId: number;
  readonly #agentId: string | undefined;
  readonly #guard: <Value>(work: Promise<Value>) => Promise<Value>;

  /** `guard` ends the wait for a page that cannot answer. */
  static async create(frame: Frame, guard: <Value>(work: Promise<Value>) => Promise<Value>): Promise<World> {
    source ??= readFileSync(new URL('./page-agent.js', import.meta.url), 'utf8');
    const { session, id: frameId } = frame;
    const { executionContextId: contextId } = await session.send('Page.createIsolatedWorld', {
      frameId,
      worldName: 'pillion',
    });
    const expression = `var liftingEvent = ${liftingEventOf(frameId)}; ${source}`;
    const { objectId } = resultOf(await session.send('Runtime.evaluate', { expression, contextId }));
    return new World(frame, contextId, objectId, guard);
  }

  private constructor(
    frame: Frame,
    contextId: number,
    agentId: string | undefined,
    guard: <Value>(work: Promise<Value>) => Promise<Value>,
  ) {
    this.frame = frame;
    this.session = frame.session;
    this.contextId = contextId;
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

  /** The same, for an export that gives a node. */
  async handle<Name extends Method>(name: Name, ...args: Arguments<Parameters<Agent[Name]>>): Promise<Handle> {
    return new Handle((await this.invoke(name, args, { objectGroup: CALL_GROUP })).objectId);
  }

  async resolve(backendNodeId: number): Promise<Handle> {
    const request = { backendNodeId, executionContextId: this.contextId, objectGroup: CALL_GROUP };
    return new Handle((await this.#guard(this.session.send('DOM.resolveNode', request))).object.objectId);
  }

  async invoke(
    name: Method,
    args: object,
    how: Partial<Protocol.Runtime.CallFunctionOnRequest>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const request = {
      objectId: this.#agentId,
      functionDeclaration: `function (...args) { return this.${name}(...args); }`,
      arguments: Object.values(args).map((value) =>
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
