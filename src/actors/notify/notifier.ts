import { messageOf } from '../../core/fault.ts';
import type { HandoffNotification, Notified, ViewerLink } from '../../core/handoff.ts';
import type { Settings, Variables } from '../../core/settings.ts';
import { withTimeout } from '../../core/time.ts';
import { platform } from '../../platform/index.ts';
import { sendDesktopNotification } from './desktop-notification.ts';

/** A reply waits this long for a notification's result, which is enough for an ordinary success or refusal. */
const REPLY_WAIT_MS = 1000;
const GIVE_UP_MS = 15_000;

/** Notifies the person of a handoff, once for each link, and remembers the results. The handoff does not wait for it. */
export class Notifier {
  readonly #webhook?: string;
  readonly #calls = new WeakMap<ViewerLink, { notified: Notified; settled: Promise<unknown> }>();

  constructor({ PILLION_WEBHOOK }: Settings) {
    this.#webhook = PILLION_WEBHOOK;
  }

  call(link: ViewerLink, desktop: Variables, describe: () => Promise<HandoffNotification>): void {
    if (this.#calls.has(link)) return;
    const notified: Notified = {};
    const content = describe();
    const attempt = async (way: keyof Notified, send: (notification: HandoffNotification) => Promise<void>) => {
      notified[way] = `failed to answer so far; it has ${GIVE_UP_MS / 1000} s`;
      notified[way] = await content.then(send).then(
        () => 'sent',
        (error) => `failed: ${messageOf(error)}`,
      );
    };
    const webhook = this.#webhook;
    const attempts = [
      platform.hasDesktop(desktop) &&
        attempt('desktop', (notification) => sendDesktopNotification(notification, desktop, GIVE_UP_MS)),
      webhook &&
        attempt('webhook', async (notification) =>
          (await import('./webhook.ts')).callWebhook(webhook, notification, GIVE_UP_MS),
        ),
    ];
    this.#calls.set(link, { notified, settled: withTimeout(REPLY_WAIT_MS, Promise.all(attempts)) });
  }

  /** The results so far: empty if there is no desktop or webhook, and `undefined` if no notification was asked for. */
  async outcome(link: ViewerLink): Promise<Notified | undefined> {
    const call = this.#calls.get(link);
    await call?.settled;
    return call?.notified;
  }
}
