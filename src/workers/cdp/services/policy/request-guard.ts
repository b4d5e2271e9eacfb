import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import { DisposableStack } from '../../../../core/emitter.ts';
import type { Fault } from '../../../../core/fault.ts';
import type { ConfirmationRequest } from '../../../../core/guards/confirmation.ts';
import { useOf } from '../../../../core/guards/network-policy.ts';
import { originOf, type Place } from '../../../../core/guards/origins.ts';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { Session } from '../../connection/session.ts';
import { MAY_WRITE, type PausedRequest, type RequestFilter, type Sender } from '../../targets/request-interceptor.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Approvals, Hold } from './approvals.ts';
import { FormWatch } from './form-watch.ts';
import { describeSent } from './request-details.ts';

const BEACONS: string[] = ['Ping', 'CSPViolationReport'];
/** After a yes, the person's viewer stays open this long for the site's answer, and then for a request that follows it. */
const ANSWER_MS = 3000;
const FOLLOW_UP_MS = 400;
const REMEMBERED = 500;

interface GuardedLane {
  id: LaneId;
  approvals: Approvals;
  context?: { id?: string; refusalOf(url: string, method: string): Fault | undefined };
  tabs(): Tab[];
  /** Whether this lane is the one to ask for a worker in its browser context, which other lanes may share. */
  answersFor(url: string): boolean;
}

/** Holds those of a lane's requests that need the person's yes, as they leave Chrome. */
export class RequestGuard implements RequestFilter {
  readonly #lane: GuardedLane;
  readonly #forms = new WeakMap<Tab, FormWatch>();
  /** The origin to which each allowed request went, by its id in the `Network` domain, which its redirects keep. */
  readonly #allowed = new Map<string | undefined, string>();
  readonly #unsent = new Set<string | undefined>();
  readonly #released = new WeakMap<PausedRequest, ConfirmationRequest>();
  readonly #sockets = new Map<string, Promise<boolean>>();

  constructor(lane: GuardedLane) {
    this.#lane = lane;
  }

  get patterns(): Protocol.Fetch.RequestPattern[] {
    return (this.#guardsWrites ? MAY_WRITE : (['Document'] as const)).map((resourceType) => ({ resourceType }));
  }

  /** Starts to follow a tab, if the lane's guards need that. `running` says that its page has run unwatched. */
  watch(tab: Tab, running: boolean): void {
    if (!this.#guardsWrites || this.#forms.has(tab)) return;
    this.#forms.set(tab, new FormWatch(tab, running));
    // A service worker would send the page's requests as its own, and it belongs to no tab.
    const bypass = (session: Session) => session.post('Network.setBypassServiceWorker', { bypass: true });
    tab.frameSessions().forEach(bypass);
    tab.events.on('sessionAttached', (session) => session.isWorker || bypass(session));
  }

  formsOf(tab: Tab): FormWatch | undefined {
    return this.#forms.get(tab);
  }

  /** Whether a request is held or was stopped, by its id in the `Network` domain. */
  isUnsent(networkId: string): boolean {
    return this.#unsent.has(networkId);
  }

  concerns({ resourceType, request }: PausedRequest): boolean {
    if (resourceType === 'Document') return true;
    if (useOf(request.method) === 'write') return this.#guardsWrites;
    return this.#lane.tabs().some((tab) => this.formsOf(tab)?.expectsRead);
  }

  async judge(paused: PausedRequest, sender?: Sender): Promise<Protocol.Network.ErrorReason | undefined> {
    const { networkId, request, resourceType } = paused;
    const { approvals, context } = this.#lane;
    const tab = this.#tabOf(sender);
    if (sender && !this.#isOwn(sender, tab)) return undefined;
    // The person is not asked about what the network policy will refuse anyway.
    if (context?.refusalOf(request.url, request.method)) return undefined;
    const kind = this.#kindOf(paused, tab, sender);
    if (!kind) return undefined;
    if (BEACONS.includes(resourceType) && !approvals.person.isActing) {
      approvals.lines.droppedBeacon();
      return 'BlockedByClient';
    }
    const source = tab && sourceOf(tab);
    const forms = source && this.formsOf(source);
    if (kind !== 'new-origin') forms?.noteRequest();
    dropOldest(this.#unsent.add(networkId), REMEMBERED);
    const subscriptions = new DisposableStack();
    const asked: ConfirmationRequest = { kind, ...describeSent(request, forms?.notesFor(paused.frameId)) };
    const allowed = await approvals.hold(asked, {
      ...this.#follow(paused, subscriptions),
      tab: source?.id,
      mayLast: kind !== 'new-origin' && (approvals.needs('write') || resourceType !== 'Document'),
      silently: !sender || (kind === 'submit' && this.#isTracker(paused, tab)),
    });
    // With the reason `Aborted`, a tab stays on its page and shows no error. A script is told that its request failed.
    if (!allowed) {
      subscriptions.dispose();
      return resourceType === 'Document' ? 'Aborted' : 'BlockedByClient';
    }
    setTimeout(subscriptions.dispose, ANSWER_MS);
    this.#released.set(paused, asked);
    this.#unsent.delete(networkId);
    dropOldest(this.#allowed.set(networkId, new URL(request.url).origin), REMEMBERED);
    // The person was shown the origin too, so they are not asked about it separately.
    if (resourceType === 'Document') approvals.allowForGood({ ...asked, kind: 'new-origin' });
    return undefined;
  }

  vanished(paused: PausedRequest): void {
    const request = this.#released.get(paused);
    if (request) this.#lane.approvals.lines.notSentAfterAll(request);
  }

  /** `Fetch` sees no WebSocket, so the lane's proxy asks this. A page that tries again joins the question that is open. */
  admitsSocket(place: Place): Promise<boolean> {
    const { approvals } = this.#lane;
    const url = originOf(place);
    if (!approvals.needs('write')) return Promise.resolve(true);
    const request: ConfirmationRequest = { kind: 'socket', url, details: [] };
    const asked =
      this.#sockets.get(url) ??
      approvals.hold(request, { answered: () => sleep(FOLLOW_UP_MS) }).finally(() => this.#sockets.delete(url));
    this.#sockets.set(url, asked);
    return asked;
  }

  get #guardsWrites(): boolean {
    return this.#lane.approvals.needs('submit') || this.#lane.approvals.needs('write');
  }

  /** A shared or service worker counts as working for a tab that shows its origin. */
  #tabOf(sender: Sender | undefined): Tab | undefined {
    const origin = URL.parse(sender?.workerUrl ?? '')?.origin;
    const shows = (tab: Tab) =>
      tab.context === sender?.context && tab.frames.all().some(({ url }) => URL.parse(url)?.origin === origin);
    return this.#lane.tabs().find((tab) => (origin ? shows(tab) : tab.targetId === sender?.tabTarget));
  }

  #isOwn({ lane, context, workerUrl = '' }: Sender, tab: Tab | undefined): boolean {
    const own = this.#lane;
    if (lane === own.id) return true;
    // A tab in the lane's own browser context can be in no lane, if its opener was in doubt.
    if (context && context === own.context?.id) return (!lane || lane === ORPHAN) && own.answersFor(workerUrl);
    return !lane && !!tab;
  }

  /** Which guard a request falls under, if any. One whose sender is unknown might be from any of the lane's tabs. */
  #kindOf(paused: PausedRequest, tab: Tab | undefined, sender: Sender | undefined) {
    const { request, resourceType, networkId, redirectedRequestId, frameId } = paused;
    const { approvals } = this.#lane;
    const [isDocument, writes] = [resourceType === 'Document', useOf(request.method) === 'write'];
    const { origin, protocol } = new URL(request.url);
    const forms = (sender ? (tab ? [sourceOf(tab)] : []) : this.#lane.tabs()).flatMap(
      (each) => this.formsOf(each) ?? [],
    );
    // The site that has the request may pass it on within its origin, or answer it with a page from anywhere.
    const wentTo = redirectedRequestId && networkId && this.#allowed.get(networkId);
    if (!wentTo || (writes && wentTo !== origin)) {
      const isForm = writes
        ? isDocument || forms.some(({ expectsWrite }) => expectsWrite)
        : !!sender && forms.some((each) => each.isSubmission(request.url, isDocument));
      if (writes && approvals.needs('write')) return isDocument ? 'submit' : 'write';
      if (isForm && approvals.needs('submit')) return 'submit';
    }
    if (!sender || !isDocument || !approvals.needs('new-origin') || !/^https?:$/.test(protocol)) return undefined;
    // A popup's first request can arrive before the popup is known as a tab, so it has no frame yet.
    const frame = tab?.frames.get(frameId);
    return frame?.parentId || URL.parse(frame?.url ?? '')?.origin === origin ? undefined : 'new-origin';
  }

  /** A frame that posts while its page loads is usually a tracker, and no reason to call the person. */
  #isTracker({ resourceType, frameId }: PausedRequest, tab: Tab | undefined): boolean {
    const { approvals } = this.#lane;
    const inFrame = resourceType === 'Document' && !!tab?.frames.get(frameId)?.parentId;
    return inFrame && !approvals.followsSteps && !approvals.needs('write');
  }

  /** `Fetch` says nothing when a page gives up a paused request, or when the site answers one, so its tab is watched. */
  #follow({ networkId, frameId }: PausedRequest, subscriptions: DisposableStack): Pick<Hold, 'abandoned' | 'answered'> {
    const ended = new Promise<void>((resolve) => {
      const end = ({ id }: { id: string }) => id === networkId && resolve();
      for (const { events, session, frames, targetId } of this.#lane.tabs()) {
        subscriptions.defer(
          events.on('requestFinished', end),
          events.on('requestFailed', end),
          events.on('requestAbandoned', end),
        );
        if (targetId === frameId || frames.get(frameId)) subscriptions.defer(session.on('gone', resolve));
      }
    });
    return { abandoned: ended, answered: () => withTimeout(ANSWER_MS, ended).then(() => sleep(FOLLOW_UP_MS)) };
  }
}

/** What a blank popup asks for comes from the page that opened it. */
function sourceOf(tab: Tab): Tab {
  return tab.opener && !tab.opener.session.ended && ['', 'about:blank'].includes(tab.url) ? tab.opener : tab;
}
