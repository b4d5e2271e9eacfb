import type { CdpStreams } from '../../core/cdp-api.ts';
import type { Channel } from '../../core/channel.ts';
import type { Browser } from './browser.ts';
import { serveScreen } from './services/viewer/serve-screen.ts';
import { watchWall } from './services/walls/watch.ts';
import { watchUserActivation } from './services/windows/watch-user-activation.ts';

/** What the worker does for as long as a channel stays open. */
export const streams: {
  [Name in keyof CdpStreams]: (
    browser: Browser,
    params: CdpStreams[Name]['params'],
    channel: Channel<CdpStreams[Name]['down'], CdpStreams[Name]['up']>,
  ) => void;
} = {
  wall: watchWall,
  hands: watchUserActivation,
  screencast(browser, request, channel) {
    browser.screens.add(request);
    channel.onClose(() => browser.screens.delete(request));
    serveScreen(browser, request, channel);
  },
};
