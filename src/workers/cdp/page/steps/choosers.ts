import { alreadyGone } from '../../../../core/within.ts';
import type { Job } from '../job.ts';
import { sessionsUnder } from '../settle/sessions.ts';

/** Keeps native file choosers from opening, as nobody would be there to close them. A person needs them back. */
export function holdChoosers({ page }: Job, enabled: boolean): void {
  for (const session of sessionsUnder(page.tab.session))
    session.send('Page.setInterceptFileChooserDialog', { enabled }).catch(alreadyGone);
}
