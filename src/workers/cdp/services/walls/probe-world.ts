import type { Protocol } from 'devtools-protocol';
import { PROBE_SOURCE, type Probe } from '../../../../injected/walls/probe.ts';
import { CdpError, type Session } from '../../connection/session.ts';
import type { Frame } from '../../targets/frames.ts';
import { isolatedWorldOf } from '../../targets/isolated-world.ts';

type Answer<Name extends keyof Probe> = ReturnType<Probe[Name]>;

/** The probe in one document, in an isolated world: it shares the page's DOM, and the page cannot see it. */
export class ProbeWorld {
  /** `Frames` makes a new record for each document, so a world is forgotten with its document. */
  static readonly #worlds = new WeakMap<Frame, Promise<ProbeWorld>>();
  readonly #owners = new WeakMap<Frame, string | undefined>();
  readonly #session: Session;
  readonly #contextId: number;
  /** Unlike a context's id, an object's cannot come to mean something else in the next process. */
  readonly #probeId: string | undefined;

  static of(frame: Frame): Promise<ProbeWorld> {
    const known = ProbeWorld.#worlds.get(frame);
    if (known) return known;
    const world = ProbeWorld.#create(frame);
    ProbeWorld.#worlds.set(frame, world);
    world.catch(() => ProbeWorld.#worlds.delete(frame));
    return world;
  }

  static async #create(frame: Frame): Promise<ProbeWorld> {
    const { session } = frame;
    const contextId = await isolatedWorldOf(frame);
    const probe = resultOf(await session.send('Runtime.evaluate', { expression: PROBE_SOURCE, contextId }));
    return new ProbeWorld(session, contextId, probe.objectId);
  }

  private constructor(session: Session, contextId: number, probeId: string | undefined) {
    this.#session = session;
    this.#contextId = contextId;
    this.#probeId = probeId;
  }

  marks(...[odds]: Parameters<Probe['marks']>): Promise<Answer<'marks'>> {
    return this.#call('marks', { value: odds });
  }

  fields(): Promise<Answer<'fields'>> {
    return this.#call('fields');
  }

  /** Looks at the element that holds a child frame. Chrome finds it even inside a closed shadow root. */
  async frame(child: Frame, answer?: string): Promise<Answer<'frame'>> {
    if (!this.#owners.has(child)) {
      const { backendNodeId } = await this.#session.send('DOM.getFrameOwner', { frameId: child.id });
      const node = await this.#session.send('DOM.resolveNode', { backendNodeId, executionContextId: this.#contextId });
      this.#owners.set(child, node.object.objectId);
    }
    return this.#call('frame', { objectId: this.#owners.get(child) }, { value: answer });
  }

  /** Calls back at each key or button pressed in the document. The wait has no deadline, so it is relayed. */
  onInput(listener: () => void): void {
    const params = { ...this.#request('nextInput', []), awaitPromise: true };
    this.#session.relay('Runtime.callFunctionOn', params, (refusal, result) => {
      if (refusal || 'exceptionDetails' in result) return;
      listener();
      this.onInput(listener);
    });
  }

  async #call<Name extends keyof Probe>(name: Name, ...args: Protocol.Runtime.CallArgument[]): Promise<Answer<Name>> {
    return resultOf(await this.#session.send('Runtime.callFunctionOn', this.#request(name, args))).value;
  }

  #request(name: keyof Probe, args: Protocol.Runtime.CallArgument[]): Protocol.Runtime.CallFunctionOnRequest {
    const functionDeclaration = `function (...args) { return this.${name}(...args); }`;
    return { objectId: this.#probeId, functionDeclaration, arguments: args, returnByValue: true, silent: true };
  }
}

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (exceptionDetails) throw new CdpError(`the wall probe failed: ${result.description}`);
  return result;
}
