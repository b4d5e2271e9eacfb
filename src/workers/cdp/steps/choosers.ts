import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Session } from '../connection/session.ts';
import type { CallScope } from '../page/call-scope.ts';
import { sessionsUnder } from '../page/settling/sessions.ts';

/** What becomes of a native file chooser. While steps run, nobody would be there to close one. A person needs them back. */
export type ChooserFate = 'open' | 'cancel' | 'hold';

const fates = new WeakMap<Session, ChooserFate>();

export function setChoosers({ page }: CallScope, fate: ChooserFate): void {
  for (const session of sessionsUnder(page.tab.session)) {
    if ((fates.get(session) ?? 'open') === fate) continue;
    fates.set(session, fate);
    const interception = { enabled: fate !== 'open', cancel: fate === 'cancel' };
    session.send('Page.setInterceptFileChooserDialog', interception).catch(alreadyGone);
  }
}
