import type { DisposableStack } from '../../../core/emitter.ts';
import { fault } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import type { Tab } from '../targets/tab.ts';
import type { CallScope } from './call-scope.ts';

/**
 * A popup may share its opener's thread, and then a dialog in one stops the other too, with no event to say so. This
 * sets the tab's `stoppedBy` in that case, until `subscriptions` is disposed. It settles once open dialogs are checked.
 */
export async function watchSharedDialogs(
  { services, lane, page: { tab } }: CallScope,
  subscriptions: DisposableStack,
): Promise<void> {
  const isRelated = (other: Tab) => other !== tab && firstOpener(other) === firstOpener(tab);
  const check = async (other: Tab) => {
    if (!other.dialog || tab.dialog || tab.navigating || (await tab.responsive())) return;
    if (!other.dialog || subscriptions.disposed) return;
    const what = `the dialog ${quote(other.dialog.message)} in ${other.id} is stopping ${tab.id} too`;
    tab.stoppedBy = fault('DIALOG_OPEN', what, `answer it with a dialog step in tab ${other.id}`);
    tab.interrupt();
  };
  const follow = (other: Tab) =>
    isRelated(other) && subscriptions.defer(other.events.on('dialogOpened', () => check(other)));
  lane.tabs().forEach(follow);
  subscriptions.defer(services.tabs.on('opened', follow), () => {
    tab.stoppedBy = undefined;
  });
  await Promise.all(lane.tabs().filter(isRelated).map(check));
}

function firstOpener(tab: Tab): Tab {
  return tab.opener ? firstOpener(tab.opener) : tab;
}
