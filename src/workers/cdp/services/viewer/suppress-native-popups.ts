import type { DisposableStack } from '../../../../core/emitter.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { ViewerScripts } from './viewer-scripts.ts';

/**
 * Stops the chosen tabs from opening a native menu, list or file chooser, until `subscriptions` is disposed. Chrome shows
 * those over the whole display and gives them the keys, whichever tab they are for. No agent can see one anyway.
 */
export function suppressNativePopups(tabs: Tabs, which: (tab: Tab) => boolean, subscriptions: DisposableStack): void {
  const suppress = (tab: Tab) => {
    if (!which(tab)) return;
    subscriptions.defer(tab.fileChooser.intercept('hold'));
    new ViewerScripts(tab, subscriptions, (injected, id) =>
      injected.call('suppressPopups', id).catch(ignoreInterrupted),
    );
  };
  tabs.all().forEach(suppress);
  subscriptions.defer(tabs.on('opened', suppress));
}
