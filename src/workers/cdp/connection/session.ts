import type { Client } from 'chrome-remote-interface';
import type { Protocol } from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { DisposableStack, Emitter } from '../../../core/emitter.ts';
import { codedError } from '../../../core/fault.ts';
import { Pending } from '../../../core/pending.ts';
import { errorOfRefusal, ignoreClosed, TargetClosedError } from './errors.ts';
import { HeldNavigations } from './held-navigations.ts';

type Commands = ProtocolMapping.Commands;
type Screen = Protocol.Emulation.SetDeviceMetricsOverrideRequest;
type ProtocolEvents = ProtocolMapping.Events;

interface SessionEvents extends ProtocolEvents {
  /** Repeats every event of the protocol. */
  any: [method: string, params: object];
  /** A session has been attached through this one. */
  child: [session: Session, target: Protocol.Target.TargetInfo];
  gone: [];
}

const DEADLINE_MS = 30_000;
const SETS_UP = /\.(enable|set\w+Enabled|setAutoAttach)$/;

/** One CDP session: the browser's, a tab's, a cross-site frame's or a worker's. */
export class Session extends Emitter<SessionEvents> {
  readonly id: string | undefined;
  readonly targetId: string | undefined;
  /** Chrome's name for the kind of target, such as `page`, `iframe` or `worker`. */
  readonly type: string;
  readonly children = new Set<Session>();
  /** Released when the session ends. */
  readonly subscriptions = new DisposableStack();
  /** The screen that this session emulates. A tab has only one, and Chrome forgets it when another session sets its own. */
  emulatedScreen?: Screen;
  /** Whether this session emulates having no network. */
  offline = false;
  /** Whether this session has asked to be told of file choosers. */
  interceptsChooser = false;
  /** Shared by all the sessions of a connection. */
  readonly heldNavigations: HeldNavigations;
  readonly #client: Client;
  readonly #parent?: Session;
  readonly #pending = new Pending<object>();
  readonly #objectGroups = new Set<unknown>();
  readonly #setUp = new Map<string, object>();

  constructor(client: Client, attached?: { parent: Session } & Protocol.Target.AttachedToTargetEvent) {
    super();
    this.#client = client;
    this.#parent = attached?.parent;
    this.heldNavigations = attached?.parent.heldNavigations ?? new HeldNavigations();
    this.id = attached?.sessionId;
    this.targetId = attached?.targetInfo.targetId;
    this.type = attached?.targetInfo.type ?? 'browser';
    this.#parent?.children.add(this);
    this.on('Inspector.targetCrashed', () => this.#pending.rejectAll(new TargetClosedError('the tab crashed')));
    // Chrome sends this for a discarded tab as for a closed one. A discarded tab still answers, and counts as crashed.
    this.on('Inspector.detached', () => {
      if (this.type !== 'page') return;
      this.send('Page.getNavigationHistory').then(() => this.receive('Inspector.targetCrashed', {}), ignoreClosed);
    });
  }

  get ended(): boolean {
    return this.subscriptions.disposed;
  }

  get isWorker(): boolean {
    return this.type.endsWith('worker');
  }

  /** Whether this is a shared worker or was started by one, so that it may be working for several tabs. */
  get isShared(): boolean {
    return this.type === 'shared_worker' || !!this.#parent?.isShared;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params = {}]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (SETS_UP.test(method)) this.#setUp.set(method, params);
    if ('objectGroup' in params) this.#objectGroups.add(params.objectGroup);
    const what = `Chrome did not answer ${method} in ${DEADLINE_MS / 1000} s`;
    const error = () =>
      codedError('TAB_UNRESPONSIVE', what, 'the page may be busy: call again, or navigate, which ends its code');
    const isExcused = () => this.heldNavigations.heldWithin(this.targetId, DEADLINE_MS);
    const post = (id: number) =>
      this.relay(method, params, (refusal, result) => {
        if (refusal) this.#pending.reject(id, errorOfRefusal(method, refusal));
        else this.#pending.resolve(id, result);
      });
    return this.#pending.open(post, { ms: DEADLINE_MS, error, isExcused }) as Promise<Commands[Method]['returnType']>;
  }

  /** Sends a command whose answer nobody needs. It has no deadline, since a page in a dialog answers only afterwards. */
  post<Method extends keyof Commands>(method: Method, ...[params = {}]: Commands[Method]['paramsType']): void {
    if (SETS_UP.test(method)) this.#setUp.set(method, params);
    this.#post(method, params);
  }

  /** Releases the handles in an object group, if this session has put any there. */
  release(objectGroup: string): void {
    if (this.#objectGroups.delete(objectGroup)) this.post('Runtime.releaseObjectGroup', { objectGroup });
  }

  /** Enables this session's domains again. They have no effect if the page had no process when they were first sent. */
  setUpAgain(): void {
    for (const [method, params] of this.#setUp) this.#post(method, params);
  }

  /** Sends a command by name, with no deadline. A callback, unlike a promise, keeps the answer in order with the events. */
  relay(method: string, params: object, done: (refusal: string | undefined, result: object) => void): void {
    if (method === 'Emulation.setDeviceMetricsOverride') this.emulatedScreen = params as Screen;
    else if (method === 'Emulation.clearDeviceMetricsOverride') this.emulatedScreen = undefined;
    else if (method === 'Network.overrideNetworkState') this.offline = 'offline' in params && !!params.offline;
    else if (method === 'Page.setInterceptFileChooserDialog')
      this.interceptsChooser = 'enabled' in params && !!params.enabled;
    this.#client.send(method, params, this.id, (failure, result) => {
      // An `Error` comes from the socket, and `true` from Chrome.
      if (failure instanceof Error) done(`Target closed: ${failure.message}`, {});
      else done(failure && 'message' in result ? String(result.message) : undefined, result);
    });
  }

  /** Undoes all that this session has set up. Only the session through which it was attached can detach it. */
  async detach(): Promise<void> {
    if (!this.ended) await this.#parent?.send('Target.detachFromTarget', { sessionId: this.id }).catch(ignoreClosed);
  }

  receive(method: string, params: object): void {
    this.emit('any', method, params);
    this.emit(method as keyof ProtocolEvents, params as never);
  }

  /** Chrome never answers the commands that were pending when a session ended, so they are rejected here. */
  end(): void {
    this.subscriptions.dispose();
    for (const child of this.children) child.end();
    this.#parent?.children.delete(this);
    this.#pending.close(new TargetClosedError('the tab or frame has closed'));
    this.emit('gone');
    this.removeAllListeners();
  }

  #post(method: string, params: object): void {
    if (this.ended) return;
    this.relay(method, params, (refusal) => refusal && !this.ended && ignoreClosed(errorOfRefusal(method, refusal)));
  }
}
