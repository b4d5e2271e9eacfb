import type { Dispose } from '../../../core/emitter.ts';
import type { Session } from '../connection/session.ts';

/** With `cancel`, the page is told at once that nothing was chosen. With `hold`, it waits to be given files. */
export type ChooserMode = 'cancel' | 'hold';

/**
 * Decides whether a tab's native file chooser may open. While anyone intercepts it, the tab emits `fileChooserOpened`
 * instead. It is intercepted while the person does not have the tab, since nobody would close it, and also by the viewer,
 * since it would list the wrong machine's files.
 */
export class FileChooser {
  readonly #claims = new Set<{ mode: ChooserMode }>();
  readonly #sessions: () => Session[];
  #mode?: ChooserMode;

  constructor(sessions: () => Session[]) {
    this.#sessions = sessions;
  }

  /** How many callers are intercepting. */
  get claims(): number {
    return this.#claims.size;
  }

  /** If several callers intercept at once, `cancel` wins. */
  intercept(mode: ChooserMode): Dispose {
    const claim = { mode };
    this.#claims.add(claim);
    this.#update();
    return () => {
      this.#claims.delete(claim);
      this.#update();
    };
  }

  /** Interception is a setting of each session, so a new cross-site frame has to be told too. */
  follow(session: Session): void {
    if (this.#mode) this.#send(session);
  }

  #update(): void {
    const modes = [...this.#claims].map(({ mode }) => mode);
    const mode = modes.includes('cancel') ? 'cancel' : modes[0];
    if (mode === this.#mode) return;
    this.#mode = mode;
    for (const session of this.#sessions()) this.#send(session);
  }

  #send(session: Session): void {
    session.post('Page.setInterceptFileChooserDialog', { enabled: !!this.#mode, cancel: this.#mode === 'cancel' });
  }
}
