import type { Fault } from '../../../../core/fault.ts';
import type { Tab } from '../../targets/tab.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';

const MAX_LINES = 5;

/** The requests that a lane's network policy has refused. The proxy cannot list them: it refuses Chrome's own too. */
export class Refusals {
  /** Why a tab's latest navigation was refused. */
  readonly ofPage = new WeakMap<Tab, Fault>();
  readonly #unreported = new Set<string>();

  /** Gives the lines for the next reply. */
  take(): string[] {
    const lines = [...this.#unreported].map((what) => `refused -- ${what}`);
    this.#unreported.clear();
    return lines;
  }

  follow(tab: Tab, context: BrowserContext): void {
    const note = (url: string, method: string) => {
      const refusal = context.refusalOf(url, method);
      if (refusal && this.#unreported.size < MAX_LINES) this.#unreported.add(refusal.what);
      return refusal;
    };
    tab.events.on('requestFailed', ({ url, method, isMainDocument }) => {
      const refusal = url && note(url, method);
      if (refusal && isMainDocument) this.ofPage.set(tab, refusal);
    });
    tab.events.on('frameNavigated', ({ isMain, frame }) => isMain && !frame.unreachableUrl && this.ofPage.delete(tab));
    tab.events.on('webSocketCreated', ({ url }) => note(url, 'CONNECT'));
  }
}
