import type { Tab } from '../targets/tab.ts';
import type { CallScope } from './call-scope.ts';

const OPENING = 'Page.javascriptDialogOpening';

/**
 * A popup may share its opener's thread, and then a dialog in one stops the other too, with no event to say so.
 * This keeps watch for one call. `checked` settles once the dialogs that are open already have been looked into.
 */
export function watchSharedDialogs({ browser, lane, page }: CallScope): { checked: Promise<unknown>; end(): void } {
  const { tab } = page;
  const listeners = new Map<Tab, () => Promise<void>>();
  const follow = (other: Tab) => {
    if (other === tab || firstOpener(other) !== firstOpener(tab)) return;
    const check = async () => {
      if (!other.dialog || tab.dialog || tab.navigating || (await tab.responsive())) return;
      if (other.dialog && listeners.has(other)) page.stopFor(other);
    };
    listeners.set(other, check);
    other.session.on(OPENING, check);
  };
  for (const other of lane.tabs()) follow(other);
  browser.tabs.on('opened', follow);
  return {
    checked: Promise.all([...listeners.values()].map((check) => check())),
    end() {
      browser.tabs.off('opened', follow);
      for (const [other, check] of listeners) other.session.off(OPENING, check);
      listeners.clear();
      page.stoppedBy = undefined;
    },
  };
}

function firstOpener(tab: Tab): Tab {
  return tab.opener ? firstOpener(tab.opener) : tab;
}
