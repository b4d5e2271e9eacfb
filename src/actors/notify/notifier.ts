import { messageOf } from '../../core/fault.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import type { HandoffNotification, Notified } from '../../core/notified.ts';
import type { Settings, Variables } from '../../core/settings.ts';
import { withTimeout } from '../../core/with-timeout.ts';
import { platform } from '../../platform/index.ts';
import { sendDesktopNotice } from './desktop-notice.ts';

/** Long enough for a reply to know of an ordinary success or refusal. */
const PATIENCE_MS = 1000;
const GIVE_UP_MS = 15_000;

/** Calls the person to a handoff, once, and keeps what became of that. Nothing waits for it but a reply, briefly. */
export class Notifier {
  readonly #webhook?: string;
  readonly #calls = new WeakMap<ViewerLink, { notified: Notified; heard: Promise<unknown> }>();

  constructor({ PILLION_WEBHOOK }: Settings) {
    this.#webhook = PILLION_WEBHOOK;
  }

  call(link: ViewerLink, desktop: Variables, summons: () => Promise<HandoffNotification>): void {
    if (this.#calls.has(link)) return;
    const notified: Notified = {};
    const words = summons();
    const attempt = async (way: keyof Notified, send: (summons: HandoffNotification) => Promise<void>) => {
      notified[way] = `failed to answer so far; it has ${GIVE_UP_MS / 1000} s`;
      notified[way] = await words.then(send).then(
        () => 'sent',
        (error) => `failed: ${messageOf(error)}`,
      );
    };
    const webhook = this.#webhook;
    const attempts = [
      platform.hasDesktop(desktop) && attempt('desktop', (words) => sendDesktopNotice(words, desktop, GIVE_UP_MS)),
      webhook &&
        attempt('webhook', async (words) => (await import('./webhook.ts')).callWebhook(webhook, words, GIVE_UP_MS)),
    ];
    this.#calls.set(link, { notified, heard: withTimeout(PATIENCE_MS, Promise.all(attempts)) });
  }

  /** Empty if there is no way to call the person, and `undefined` if nobody asked for that. */
  async outcome(link: ViewerLink): Promise<Notified | undefined> {
    const call = this.#calls.get(link);
    await call?.heard;
    return call?.notified;
  }
}
