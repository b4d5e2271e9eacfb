import { EventEmitter } from 'node:events';
import type { Client } from 'chrome-remote-interface';
import type { Protocol } from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { fault, PillionError } from '../../../core/fault.ts';
import { Pending } from '../../../core/pending.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events & {
  any: [method: string, params: object];
  child: [session: Session, target: Protocol.Target.TargetInfo];
  gone: [];
};

const DEADLINE_MS = 30_000;
const SETS_UP = /\.(enable|set\w+Enabled|setAutoAttach)$/;

/** Chrome's refusal of a command. */
export class CdpError extends Error {}

/**
 * One CDP session: the browser's, a tab's or a frame's. It emits the protocol's events, `any` for each of them,
 * `child` for each session attached through it, and `gone` once. Chrome never answers what was pending when a session
 * ended, so that is rejected here.
 */
export class Session extends EventEmitter<Events> {
  readonly id: string | undefined;
  readonly targetId: string | undefined;
  readonly children = new Set<Session>();
  ended = false;
  isWorker = false;
  /** The screen that this session emulates. A tab has only one, and Chrome forgets it when another session sets its own. */
  emulatedScreen?: object;
  /** It emulates having no network. */
  offline = false;
  readonly #client: Client;
  readonly #pending = new Pending<object>();
  /** The object groups that may hold handles. */
  readonly #groups = new Set<unknown>();
  readonly #setUp = new Map<string, object>();

  constructor(client: Client, id?: string, targetId?: string) {
    super();
    this.setMaxListeners(0);
    this.#client = client;
    this.id = id;
    this.targetId = targetId;
    this.on('Inspector.targetCrashed', () => this.#pending.rejectAll(new CdpError('the tab crashed')));
    // A tab that is discarded loses its process as one that closes does, but is still there to be asked afterwards.
    this.on('Inspector.detached', () =>
      this.send('Page.getNavigationHistory').then(() => this.receive('Inspector.targetCrashed', {}), alreadyGone),
    );
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params = {}]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (SETS_UP.test(method)) this.#setUp.set(method, params);
    if ('objectGroup' in params) this.#groups.add(params.objectGroup);
    const error = () =>
      new PillionError(
        fault(
          'TAB_UNRESPONSIVE',
          `Chrome did not answer ${method} in ${DEADLINE_MS / 1000} s`,
          'close the tab and open another',
        ),
      );
    const post = (id: number) =>
      this.relay(method, params, (refusal, result) => {
        if (refusal) this.#pending.reject(id, new CdpError(`${method}: ${refusal}`));
        else this.#pending.resolve(id, result);
      });
    return this.#pending.open(post, { ms: DEADLINE_MS, error }) as Promise<Commands[Method]['returnType']>;
  }

  /** Lets go of a group's handles, if it was given any. */
  release(objectGroup: string): void {
    if (this.#groups.delete(objectGroup)) this.relay('Runtime.releaseObjectGroup', { objectGroup }, alreadyGone);
  }

  /** For a session that was attached while its page had no process, and so switched nothing on there. */
  setUpAgain(): void {
    for (const [method, params] of this.#setUp) this.relay(method, params, alreadyGone);
  }

  /** Sends someone else's command. A callback, unlike a promise, keeps the answer in order with the events. */
  relay(method: string, params: object, done: (refusal: string | undefined, result: object) => void): void {
    if (method === 'Emulation.setDeviceMetricsOverride') this.emulatedScreen = params;
    else if (method === 'Emulation.clearDeviceMetricsOverride') this.emulatedScreen = undefined;
    else if (method === 'Network.overrideNetworkState') this.offline = 'offline' in params && !!params.offline;
    this.#client.send(method, params, this.id, (failure, result) => {
      if (failure instanceof Error) done(failure.message, {});
      else done(failure && 'message' in result ? String(result.message) : undefined, result);
    });
  }

  receive(method: string, params: object): void {
    this.emit('any', method, params);
    EventEmitter.prototype.emit.call(this, method, params);
  }

  end(): void {
    this.ended = true;
    for (const child of this.children) child.end();
    this.#pending.close(new CdpError('the tab or frame has closed'));
    this.emit('gone');
    this.removeAllListeners();
  }
}
