import { type Fault, PillionError } from '../../../../core/fault.ts';
import {
  type Confirmable,
  type ConfirmationRequest,
  confirmationPending,
  describeRequest,
  isSameRequest,
} from '../../../../core/guards/confirmation.ts';
import type { StepDefinition } from '../../../../core/steps/define-step.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { CallTraits } from '../../../../core/tools/call-traits.ts';

const MAX_UNUSED = 10;
const MAX_LINES = 5;
/** What a page does for this long after the person's click counts as theirs, since a sign-in may pass several sites. */
const PERSONS_MS = 30_000;

/** A page or a frame that is about to load. */
export interface Navigation {
  url: string;
  /** The address that the frame has now. */
  from?: string;
  isMain: boolean;
  /** What it posts, if anything. */
  submission?: ConfirmationRequest;
}

/** What the person has allowed in one lane, and what has been held back for want of their yes. */
export class Approvals {
  /** The kinds of action that need a yes. */
  confirm: Confirmable[] = [];
  /** The running call, if it can be repeated once the person has said yes. */
  #call?: CallTraits;
  #expectsDownload = false;
  #asked?: ConfirmationRequest;
  #personsUntil = 0;
  #unused: ConfirmationRequest[] = [];
  /** The kinds of action that the current step has been allowed, and may still cause. */
  readonly #allowedToStep = new Set<Confirmable>();
  readonly #origins = new Set<string>();
  readonly #unreported = new Set<string>();

  beginCall(traits: CallTraits): void {
    this.#call = traits.repeatable ? traits : undefined;
    this.#asked = undefined;
    if (this.#call) this.#personsUntil = 0;
    if (this.#call && !traits.hasSteps) this.beginStep({});
  }

  /** Gives what the person must be asked, and the reply's lines for whatever else was held back. */
  endCall(): { asked?: ConfirmationRequest; lines: string[] } {
    const [asked, lines] = [this.#asked, [...this.#unreported]];
    [this.#call, this.#asked] = [undefined, undefined];
    this.#unreported.clear();
    return { asked, lines };
  }

  /** Why the running call must stop, once something that it caused has been held back. */
  get pending(): Fault | undefined {
    return this.#asked && confirmationPending(this.#asked);
  }

  get expectsDownload(): boolean {
    return this.#expectsDownload;
  }

  /** What one step was allowed ends with the next, unless that only follows it up. */
  beginStep({ followsUp, downloads = false }: Pick<StepDefinition, 'followsUp' | 'downloads'>): void {
    if (followsUp) return;
    this.#expectsDownload = downloads;
    this.#allowedToStep.clear();
  }

  /** The person has pressed something in one of the lane's tabs, so what follows needs no yes. */
  notePersonsInput(): void {
    this.#personsUntil = awakeNow() + PERSONS_MS;
  }

  needs(kind: Confirmable): boolean {
    return this.confirm.includes(kind);
  }

  grant(request: ConfirmationRequest): void {
    if (request.kind === 'new-origin') this.#origins.add(new URL(request.url).origin);
    else this.#unused = [...this.#unused, request].slice(-MAX_UNUSED);
  }

  /** Checks an action that a step is about to take. Throws unless the person has allowed it, and uses up their yes. */
  require(request: ConfirmationRequest): void {
    // Each press that submits is a submission of its own, even within one step.
    const covered = request.kind !== 'submit' && this.#allowedToStep.has(request.kind);
    if (!this.needs(request.kind) || covered || this.#use(request)) return;
    this.#asked = request;
    throw new PillionError(confirmationPending(request));
  }

  /** Checks a form post, a download or a navigation that the page has started, which no step's arguments reveal. */
  allows(request: ConfirmationRequest, mayAsk = true): boolean {
    const byPerson = !this.#call && awakeNow() < this.#personsUntil;
    if (!this.needs(request.kind) || byPerson) return true;
    if (this.#allowedToStep.has(request.kind) || this.#use(request)) {
      // A form may take several redirects to arrive, but a yes to a download is for one file.
      this.#allowedToStep.delete('download');
      return true;
    }
    if (mayAsk && this.#call && !this.#asked) this.#asked = request;
    else if (this.#unreported.size < MAX_LINES)
      this.#unreported.add(`refused -- the page tried to ${describeRequest(request)}, which needs the person's yes`);
    return false;
  }

  allowsNavigation({ url, from = '', isMain, submission }: Navigation): boolean {
    // A frame that posts while its page loads is usually a tracker, and no reason to call the person.
    if (submission && !this.allows(submission, isMain || !!this.#call?.hasSteps)) return false;
    const { origin, protocol } = new URL(url);
    if (!isMain || !/^https?:$/.test(protocol) || this.#origins.has(origin)) return true;
    if (URL.parse(from)?.origin !== origin && !this.allows({ kind: 'new-origin', url, details: [] })) return false;
    if (this.needs('new-origin')) this.#origins.add(origin);
    return true;
  }

  #use(request: ConfirmationRequest): boolean {
    const granted = this.#unused.find((each) => isSameRequest(each, request));
    if (!granted) return false;
    this.#unused = this.#unused.filter((each) => each !== granted);
    this.#allowedToStep.add(request.kind);
    // The person was shown the origin too, so they are not asked about it separately.
    this.#origins.add(new URL(request.url).origin);
    return true;
  }
}
