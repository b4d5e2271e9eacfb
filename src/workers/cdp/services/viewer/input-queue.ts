import type { PageInput } from '../../../../core/viewer/message.ts';
import type { Size } from '../../../../core/viewer/screen.ts';
import { withTimeout } from '../../../../core/with-timeout.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import { dispatch } from './dispatch.ts';
import type { ViewerTabSession } from './viewer-tab-session.ts';

const MAX_WAITING = 2000;
/** A page in a dialog or a loop never confirms an event. */
const CONFIRM_MS = 2000;

/** Gives pages the person's input in order: Chrome would let a key overtake the click before it. */
export class InputQueue {
  readonly #queue: { tabSession: ViewerTabSession; input: PageInput; size: Size }[] = [];
  #confirmed?: Promise<unknown>;
  #lastType?: PageInput['type'];

  push(tabSession: ViewerTabSession, input: PageInput, size: Size): void {
    const last = this.#queue.length > 1 ? this.#queue.at(-1) : undefined;
    const merged = last?.tabSession === tabSession ? merge(last.input, input) : undefined;
    if (last && merged) last.input = merged;
    else if (this.#queue.length < MAX_WAITING && this.#queue.push({ tabSession, input, size }) === 1)
      void this.#drain();
  }

  async #drain(): Promise<void> {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      // Keys keep their order among themselves, so typing need not wait for each.
      // So do touches, and one that waited for the last could turn a tap into a long press.
      const { type } = next.input;
      const inStream = type === 'key' || type === 'touch';
      if (!inStream || type !== this.#lastType) await this.#confirmed;
      this.#confirmed = withTimeout(
        CONFIRM_MS,
        dispatch(next.tabSession, next.input, next.size).catch(ignoreInterrupted),
      );
      this.#lastType = type;
      this.#queue.shift();
    }
  }
}

/** Moves and turns of the wheel come faster than a page takes them, and two can be told as one. */
function merge(earlier: PageInput, later: PageInput): PageInput | undefined {
  if (earlier.type === 'wheel' && later.type === 'wheel') {
    return { ...later, dx: earlier.dx + later.dx, dy: earlier.dy + later.dy };
  }
  const isMove = (input: PageInput) => 'action' in input && input.action === 'move';
  return earlier.type === later.type && isMove(earlier) && isMove(later) ? later : undefined;
}
