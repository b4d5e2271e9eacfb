import { randomUUID } from 'node:crypto';
import { Emitter } from '../../../../core/emitter.ts';
import { type Fault, PillionError } from '../../../../core/fault.ts';
import {
  type Confirmable,
  type Confirmation,
  type ConfirmationNews,
  type ConfirmationRequest,
  confirmationPending,
  type Decision,
  isSameRequest,
} from '../../../../core/guards/confirmation.ts';
import type { StepDefinition } from '../../../../core/steps/define-step.ts';
import type { TabId } from '../../../../core/tabs.ts';
import type { CallTraits } from '../../../../core/tools/call-traits.ts';
import { ApprovalLines } from './approval-lines.ts';
import { PersonsTurn } from './persons-turn.ts';

/** A page that sends more than this while the person decides has the rest refused. */
const MAX_QUESTIONS = 20;
const AGAIN = 'You have already allowed a request to this address, and it was sent. This is another one.';

/** A request that Chrome or the proxy has paused. */
export interface Hold {
  /** The tab to show the person. Without one, it is the tab of the lane's latest call. */
  tab?: TabId;
  mayLast?: boolean;
  /** The request is refused without a question, unless it has been allowed for good. */
  silently?: boolean;
  /** Settles if the page gives the request up. */
  abandoned?: Promise<unknown>;
  /** After a yes, waits briefly for the site's answer. */
  answered?(): Promise<unknown>;
}

interface Question extends Pick<Hold, 'answered'> {
  confirmation: Confirmation;
  tab: TabId;
  /** The lane's machine has been told of it. */
  announced?: boolean;
  settle?(allowed: boolean): void;
}

interface RunningCall {
  traits: CallTraits;
  /** The first question that came up while it ran. */
  asked?: Confirmation;
}

/** One lane's open questions and unused yes. The `confirmation` machine decides them, and this enforces that. */
export class Approvals extends Emitter<{ news: [ConfirmationNews]; asked: [] }> {
  /** The kinds of action that need a yes. */
  confirm: Confirmable[] = [];
  readonly lines = new ApprovalLines();
  readonly person = new PersonsTurn();
  /** Whether the step that is running expects a download. */
  expectsDownload = false;
  /** Whether the latest call that could cause a request had steps. */
  followsSteps = false;
  readonly #questions = new Map<string, Question>();
  readonly #calls = new Set<RunningCall>();
  /** The addresses that the person has allowed for the rest of the lane, allowed once, and denied since the last call. */
  readonly #lasting = new Set<string>();
  readonly #sent = new Set<string>();
  readonly #denied = new Set<string>();
  /** The person has let a question pass, or it was lost. Until the agent acts again, a page alone does not call them. */
  #unattended: boolean;
  #tab?: TabId;
  /** A yes to a step that has yet to be repeated. */
  #unused?: Confirmation;
  #stepMayDownload = false;
  #deciding = 0;

  constructor(adopted = false) {
    super();
    this.#unattended = adopted;
  }

  needs(kind: Confirmable): boolean {
    return this.confirm.includes(kind);
  }

  /** The first request that waits for the person in Chrome or in the proxy. */
  get held(): Confirmation | undefined {
    return [...this.#questions.values()].find(({ confirmation }) => confirmation.held)?.confirmation;
  }

  /** Whether the person is being shown a question. */
  get asking(): boolean {
    return this.#questions.size + this.#deciding > 0;
  }

  /** Why the running call must stop, once something that it caused needs a yes. */
  get pending(): Fault | undefined {
    const asked = [...this.#calls].find((call) => call.asked)?.asked;
    return asked && confirmationPending(asked);
  }

  /** Gives the function that ends the call. The person is asked only then, so that they cannot take the tab from it. */
  beginCall(traits: CallTraits, tab: TabId): () => void {
    const call: RunningCall = { traits };
    this.#calls.add(call);
    this.#tab = tab;
    if (traits.causesRequests) {
      [this.#unattended, this.followsSteps] = [false, !!traits.hasSteps];
      this.#denied.clear();
      this.person.end();
      if (!traits.hasSteps) this.beginStep({});
    }
    return () => {
      this.#calls.delete(call);
      this.#announce();
    };
  }

  /** What one step was allowed ends with the next, unless that only follows it up. */
  beginStep({ followsUp, downloads = false }: Pick<StepDefinition, 'followsUp' | 'downloads'>): void {
    if (!followsUp) [this.expectsDownload, this.#stepMayDownload] = [downloads, false];
  }

  /** Checks what a step is about to do. Throws unless the person has allowed exactly that, and uses up their yes. */
  require(request: ConfirmationRequest & { kind: Confirmable }): void {
    if (!this.needs(request.kind) || (request.kind === 'download' && this.#stepMayDownload)) return;
    if (!this.#useYes(request)) throw new PillionError(confirmationPending(this.#askAboutStep(request)));
    this.#stepMayDownload = request.kind === 'download';
  }

  /** Checks a download that has begun. Chrome cannot pause one, so it has to be cancelled and made again. */
  allowsDownload(request: ConfirmationRequest): boolean {
    const allowed = this.person.isActing || this.#stepMayDownload || this.#useYes(request);
    this.#stepMayDownload = false;
    if (allowed) return true;
    if (this.#causingCall && !this.pending) this.#askAboutStep(request);
    else this.lines.refused(request);
    return false;
  }

  /** Whether the person has allowed such requests for the rest of the lane. */
  allowsForGood(request: ConfirmationRequest): boolean {
    return this.#lasting.has(addressOf(request));
  }

  allowForGood(request: ConfirmationRequest): void {
    this.#lasting.add(addressOf(request));
  }

  /** Keeps a request waiting until it is decided, and says whether it may go. */
  async hold(request: ConfirmationRequest, { tab = this.#tab, mayLast, ...hold }: Hold): Promise<boolean> {
    const address = addressOf(request);
    if (this.allowsForGood(request) || (this.person.isActing && !this.asking)) return true;
    // A question would take the place of the handoff in which the person is at work.
    const unwanted = this.#unattended || this.#denied.has(address) || (this.person.hasTabs && !this.asking);
    if (!tab || hold.silently || unwanted || this.#questions.size >= MAX_QUESTIONS) {
      this.lines.refused(request);
      return false;
    }
    const remarks = [...(this.#sent.has(address) ? [AGAIN] : []), ...(request.remarks ?? [])];
    const confirmation = { ...request, remarks, id: randomUUID(), held: true, mayLast };
    void hold.abandoned?.then(() => this.#withdraw(confirmation.id));
    return new Promise((settle) => this.#ask({ confirmation, tab, settle, answered: hold.answered }));
  }

  async decide(id: string, decision: Decision): Promise<void> {
    const question = this.#questions.get(id);
    this.#questions.delete(id);
    if (this.#unused?.id === id || (question && decision === 'deny')) this.#unused = undefined;
    if (!question) return;
    const { confirmation, settle, answered } = question;
    const allowed = decision === 'allow' || decision === 'always';
    if (decision === 'deny') this.#denied.add(addressOf(confirmation));
    if (decision === 'drop') this.#unattended = true;
    if (allowed) this.#allow(confirmation, decision === 'always');
    this.lines.decided(confirmation, decision);
    settle?.(allowed);
    if (!allowed) return;
    this.#deciding++;
    await answered?.();
    this.#deciding--;
  }

  /** The lane has ended, so nothing more is asked or let go. */
  end(): void {
    this.#unattended = true;
    this.person.end();
    for (const id of this.#questions.keys()) void this.decide(id, 'drop');
  }

  get #causingCall(): RunningCall | undefined {
    return [...this.#calls].find(({ traits }) => traits.causesRequests);
  }

  #allow(confirmation: Confirmation, always: boolean): void {
    const { kind, held, mayLast } = confirmation;
    if (!held) this.#unused = confirmation;
    else if (kind !== 'new-origin' && kind !== 'socket' && !(always && mayLast))
      this.#sent.add(addressOf(confirmation));
    else {
      this.allowForGood(confirmation);
      for (const [id, other] of this.#questions) {
        if (!other.settle || !this.allowsForGood(other.confirmation)) continue;
        this.#forget(id);
        other.settle(true);
      }
    }
  }

  #useYes(request: ConfirmationRequest): boolean {
    const matches = !!this.#unused && isSameRequest(this.#unused, request);
    if (matches) this.#unused = undefined;
    return matches;
  }

  /** The agent has turned to something else, so an earlier step's question and yes are over. */
  #askAboutStep(request: ConfirmationRequest): Confirmation {
    const earlier = [...this.#questions.values()].find(({ confirmation }) => !confirmation.held)?.confirmation;
    const isRepeat = !!earlier && isSameRequest(earlier, request);
    const confirmation = isRepeat ? earlier : { ...request, id: randomUUID(), held: false };
    this.#unused = undefined;
    this.#ask(this.#questions.get(confirmation.id) ?? { confirmation, tab: this.#tab ?? '' });
    return confirmation;
  }

  #ask(question: Question): void {
    const call = this.#causingCall;
    if (call) call.asked ??= question.confirmation;
    this.#questions.set(question.confirmation.id, question);
    this.person.end();
    this.emit('asked');
    this.#announce();
  }

  /** A new question is announced before the step's question that it replaces goes, so that the link stays the same. */
  #announce(): void {
    if (this.#calls.size > 0) return;
    const fresh = [...this.#questions.values()].filter(({ announced }) => !announced);
    const outdated = [...this.#questions].filter(([, { announced, settle }]) => announced && !settle);
    for (const question of fresh) {
      question.announced = true;
      this.emit('news', { type: 'request.held', tab: question.tab, confirmation: question.confirmation });
    }
    if (fresh.some(({ settle }) => !settle)) for (const [id] of outdated) this.#forget(id);
  }

  #withdraw(id: string): void {
    const question = this.#questions.get(id);
    if (!question) return;
    this.#forget(id);
    this.lines.abandoned(question.confirmation);
    question.settle?.(false);
  }

  #forget(id: string): void {
    if (this.#questions.get(id)?.announced) this.emit('news', { type: 'request.gone', id });
    this.#questions.delete(id);
  }
}

/** What a lasting yes or a no covers. A query often holds a token that is new each time, so only its command counts. */
function addressOf({ kind, method, url, command = '' }: ConfirmationRequest): string {
  const { origin, host, pathname } = new URL(url);
  if (kind === 'socket') return `socket ${host}`;
  return kind === 'new-origin' ? origin : `${kind} ${method} ${origin}${pathname} ${command}`;
}
