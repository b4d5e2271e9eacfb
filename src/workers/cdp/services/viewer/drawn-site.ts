import type { DisposableStack } from '../../../../core/emitter.ts';
import { siteOf } from '../../../../core/viewer/site.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';

/**
 * Returns a function that gives the site which a tab's frames show. It gives nothing from when the tab arrives at
 * another site until that has drawn something, because Chrome goes on showing the old page. `onDrawn` is called then.
 */
export function followDrawnSite(
  tab: Tab,
  onDrawn: () => void,
  subscriptions: DisposableStack,
): () => string | undefined {
  let drawn = siteOf(tab.url);
  const isDrawn = () => drawn === siteOf(tab.url);
  const noteDrawn = () => {
    if (isDrawn() || subscriptions.disposed) return;
    drawn = siteOf(tab.url);
    onDrawn();
  };
  const awaitPaint = async () => {
    const { main } = tab.frames;
    if (!main || isDrawn()) return;
    const onPainted = () => {
      if (main === tab.frames.main) noteDrawn();
      return false;
    };
    // A page may take any time to paint, so this has no deadline.
    (await tab.injected(main)).longPoll('afterFirstPaint', [], onPainted);
  };
  subscriptions.defer(
    tab.events.on('frameNavigated', ({ isMain }) => isMain && awaitPaint().catch(ignoreInterrupted)),
    tab.events.on('dialogClosed', () => awaitPaint().catch(ignoreInterrupted)),
    // A blank page has no first paint.
    tab.events.on('frameStoppedLoading', ({ isMain }) => isMain && noteDrawn()),
  );
  // A tab that is new to the worker may learn its address with no event.
  subscriptions.defer(tab.events.on('frameFound', ({ isMain }) => isMain && noteDrawn()));
  return () => (isDrawn() ? drawn : undefined);
}
