import { awakeNow } from '../../../../core/awake.ts';
import { type Fault, PillionError } from '../../../../core/fault.ts';
import {
  type Confirmable,
  type ConfirmationRequest,
  confirmationPending,
  describeRequest,
  isSameRequest,
} from '../../../../core/guards/confirmation.ts';
import { whyUnenforceable } from '../../../../core/guards/enforceable.ts';
import { useOf } from '../../../../core/guards/network-policy.ts';
import type { Step } from '../../../../core/steps/definitions.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import type { Browser } from '../../browser.ts';
import { submissionOf, submitRequest } from './confirmation-requests.ts';
import type { Paused, RequestFilter } from './request-interceptor.ts';

const MAX_UNUSED = 10;
const MAX_LINES = 5;
/** A sign-in may pass through several sites after one press. */
const PERSONS_MS = 30_000;

/** What the person has allowed in one lane, and what has been held for want of that. */
export class Approvals {
  /** The call that is running, if it can be made again to the same end. */
  #tool?: string;
  #confirm: Confirmable[] = [];
  #step?: Step['do'];
  #asked?: ConfirmationRequest;
  #personsUntil = 0;
  #unused: ConfirmationRequest[] = [];
  /** What the step that was approved may still bring about. */
  readonly #following = new Set<Confirmable>();
  readonly #origins = new Set<string>();
  readonly #untold = new Set<string>();
  readonly #browser: Browser;
  readonly #lane: LaneId;
  readonly #filter: RequestFilter;

  constructor(browser: Browser, lane: LaneId) {
    this.#browser = browser;
    this.#lane = lane;
    this.#filter = {
      patterns: [{ resourceType: 'Document' }],
      concerns: ({ resourceType }) => resourceType === 'Document',
      // This reason leaves the tab on the page that it has.
      judge: async (request, sender) => (sender?.lane === lane && (await this.#holds(request)) ? 'Aborted' : undefined),
    };
  }

  get watching(): boolean {
    return this.#confirm.length > 0;
  }

  /** The last call's terms hold until the next, since a page goes on by itself. */
  async begin(tool: string, confirm: Confirmable[]): Promise<void> {
    // The lane may have been opened by a client with no such flag.
    const refusal = whyUnenforceable({ confirm }, this.#browser.settings.source);
    if (refusal) throw new PillionError(refusal);
    this.#confirm = confirm;
    this.#tool = ['act', 'navigate', 'pageTools'].includes(tool) ? tool : undefined;
    this.#asked = undefined;
    if (this.#tool) this.#personsUntil = 0;
    if (this.#tool && tool !== 'act') this.nextStep();
    if (this.needs('submit') || this.needs('new-origin')) await this.#browser.interceptor.post(this.#filter);
  }

  /** What the call must wait for, and the head's lines for what was held besides. */
  finish(): { asked?: ConfirmationRequest; lines: string[] } {
    const [asked, lines] = [this.#asked, [...this.#untold]];
    [this.#tool, this.#asked] = [undefined, undefined];
    this.#untold.clear();
    return { asked, lines };
  }

  /** Why the running call must stop, once something of its doing has been held. */
  get pending(): Fault | undefined {
    return this.#asked && confirmationPending(this.#asked);
  }

  get expectsDownload(): boolean {
    return this.#step === 'download';
  }

  /** What was allowed to the last step that changed anything ends with the next. */
  nextStep(step?: Step['do']): void {
    if (step === 'wait' || step === 'dialog') return;
    this.#step = step;
    this.#following.clear();
  }

  /** The person has pressed something in one of the lane's tabs, so what follows is their doing. */
  notePerson(): void {
    this.#personsUntil = awakeNow() + PERSONS_MS;
  }

  needs(kind: Confirmable): boolean {
    return this.#confirm.includes(kind);
  }

  grant(confirmation: ConfirmationRequest): void {
    if (confirmation.kind === 'new-origin') this.#origins.add(new URL(confirmation.url).origin);
    else this.#unused = [...this.#unused, confirmation].slice(-MAX_UNUSED);
  }

  /** For what is known before any input is sent. Throws unless the person has allowed it, and uses that up. */
  require(confirmation: ConfirmationRequest): void {
    // Each press that submits is a submission of its own, even within one step.
    const covered = confirmation.kind !== 'submit' && this.#following.has(confirmation.kind);
    if (!this.needs(confirmation.kind) || covered || this.#use(confirmation)) return;
    this.#asked = confirmation;
    throw new PillionError(confirmationPending(confirmation));
  }

  /** For what shows only as it begins. */
  admits(confirmation: ConfirmationRequest, asks = true): boolean {
    if (!this.needs(confirmation.kind) || this.#isPersons()) return true;
    if (this.#following.has(confirmation.kind) || this.#use(confirmation)) {
      // A form may take several requests to arrive, but a download is one file.
      this.#following.delete('download');
      return true;
    }
    if (asks && this.#tool && !this.#asked) this.#asked = confirmation;
    else if (this.#untold.size < MAX_LINES)
      this.#untold.add(`refused -- the page tried to ${describeRequest(confirmation)}, which needs the person's yes`);
    return false;
  }

  end(): Promise<void> {
    return this.#browser.interceptor.dismiss(this.#filter);
  }

  #use(confirmation: ConfirmationRequest): boolean {
    const granted = this.#unused.find((each) => isSameRequest(each, confirmation));
    if (!granted) return false;
    this.#unused = this.#unused.filter((each) => each !== granted);
    this.#following.add(confirmation.kind);
    // The person was shown where it goes.
    this.#origins.add(new URL(confirmation.url).origin);
    return true;
  }

  #isPersons(): boolean {
    return !this.#tool && awakeNow() < this.#personsUntil;
  }

  async #holds({ request, frameId }: Paused): Promise<boolean> {
    const { tabs, lanes } = this.#browser;
    const { url, method } = request;
    // The person is not asked for what the fence will refuse anyway.
    if (lanes.get(this.#lane)?.jar?.refusalOf(url, method)) return false;
    const tab = tabs.withFrame(frameId);
    // A popup can set out before it is known as a tab.
    const isPage = !tab || tab.targetId === frameId;
    if (useOf(method) === 'write' && this.needs('submit')) {
      // A frame that posts as its page loads is a tracker's, and no reason to call anyone.
      if (!this.admits(submitRequest(await submissionOf(request)), isPage || this.#tool === 'act')) return true;
    }
    const { origin, protocol } = new URL(url);
    if (!isPage || !/^https?:$/.test(protocol) || this.#origins.has(origin)) return false;
    const stays = URL.parse(tab?.frames.get(frameId)?.url ?? '')?.origin === origin;
    if (!stays && !this.admits({ kind: 'new-origin', url, details: [] })) return true;
    if (this.needs('new-origin')) this.#origins.add(origin);
    return false;
  }
}
