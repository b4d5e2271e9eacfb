import type { CdpStreams } from '../../../core/cdp-api.ts';
import type { Channel } from '../../../core/channel.ts';
import type { Browser } from '../browser.ts';

/** Tells a handoff when the wall in its tab has gone. */
export function watchWall(
  _browser: Browser,
  _params: CdpStreams['wall']['params'],
  _channel: Channel<never, CdpStreams['wall']['up']>,
): void {}
