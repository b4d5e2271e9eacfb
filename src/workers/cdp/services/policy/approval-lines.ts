import {
  type Confirmation,
  type ConfirmationRequest,
  type Decision,
  describeRequest,
} from '../../../../core/guards/confirmation.ts';
import { count } from '../../../../core/text.ts';

const MAX_REFUSALS = 5;
const MAX_OUTCOMES = 10;
const ALLOWED = 'allowed -- the person let you';

/** What became of the requests that needed a yes, until a reply has told the agent. */
export class ApprovalLines {
  readonly #outcomes: string[] = [];
  readonly #refusals = new Set<string>();
  #untoldRefusals = 0;
  #beacons = 0;

  decided(confirmation: Confirmation, decision: Decision): void {
    const what = describeRequest(confirmation);
    const next = confirmation.held ? 'it has gone out, so do not repeat it' : 'repeat what was stopped';
    const lines = {
      allow: `${ALLOWED} ${what}; ${next}`,
      always: `${ALLOWED} ${what}, now and for the rest of the lane; ${next}`,
      deny: `denied -- the person did not let you ${what}, and nothing of it was sent`,
      drop: `dropped -- there was no answer to whether you may ${what}, and nothing of it was sent`,
    };
    this.#outcomes.push(lines[decision]);
  }

  abandoned(request: ConfirmationRequest): void {
    this.#outcomes.push(
      `dropped -- the page gave up waiting to ${describeRequest(request)}, and nothing of it was sent`,
    );
  }

  /** The page had given the request up just before the person allowed it. */
  notSentAfterAll(request: ConfirmationRequest): void {
    const index = this.#outcomes.findLastIndex((line) => line.startsWith(`${ALLOWED} ${describeRequest(request)}`));
    if (index < 0) return;
    this.#outcomes.splice(index, 1);
    this.abandoned(request);
  }

  refused(request: ConfirmationRequest): void {
    const line = `refused -- the page tried to ${describeRequest(request)}, which needs the person's yes`;
    if (this.#refusals.size < MAX_REFUSALS) this.#refusals.add(line);
    else if (!this.#refusals.has(line)) this.#untoldRefusals++;
  }

  droppedBeacon(): void {
    this.#beacons++;
  }

  /** The lines about questions that are over. */
  takeOutcomes(): string[] {
    const all = this.#outcomes.splice(0);
    const earlier = all.slice(0, -MAX_OUTCOMES);
    const unsent = earlier.filter((line) => !line.startsWith(ALLOWED)).length;
    const summary = `decided -- ${count(earlier.length, 'earlier request')}, of which ${unsent} did not go out`;
    return [...(earlier.length > 0 ? [summary] : []), ...all.slice(-MAX_OUTCOMES)];
  }

  take(): string[] {
    const lines = [
      ...this.takeOutcomes(),
      ...this.#refusals,
      ...(this.#untoldRefusals > 0 ? [`refused -- ${count(this.#untoldRefusals, 'more request')}`] : []),
      ...(this.#beacons > 0 ? [`dropped -- ${count(this.#beacons, 'beacon')}, about which nobody is asked`] : []),
    ];
    this.#refusals.clear();
    [this.#untoldRefusals, this.#beacons] = [0, 0];
    return lines;
  }
}
