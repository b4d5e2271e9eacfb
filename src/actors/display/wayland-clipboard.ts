import { execa, type ResultPromise } from 'execa';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { pollUntil } from '../processes/processes.ts';
import { displayVariables } from './variables.ts';

const OFFER_MS = 5000;

/** Puts a viewer's text on sway's clipboard with wl-copy, because wayvnc garbles text that is not ASCII. */
export class WaylandClipboard {
  #owner?: ResultPromise;

  /** Settles when a paste would give the text. */
  async offer(display: DisplayFacts, text: string): Promise<void> {
    const options = { env: displayVariables(display), reject: false } as const;
    const owner = execa('wl-copy', ['--foreground', '--type', 'text/plain'], { ...options, input: text });
    this.withdraw();
    this.#owner = owner;
    const reading = { ...options, stripFinalNewline: false, timeout: OFFER_MS };
    // wl-copy prints nothing when it owns the clipboard, so the clipboard is polled.
    const done = async () => this.#owner !== owner || (await execa('wl-paste', ['-n'], reading)).stdout === text;
    if (!(await pollUntil(OFFER_MS, done)))
      throw new Error(`wl-copy did not take the clipboard in ${OFFER_MS / 1000} s`);
  }

  withdraw(): void {
    this.#owner?.kill();
    this.#owner = undefined;
  }
}
