import { useOf } from '../../../core/guards/network-policy.ts';
import { quote } from '../../../core/text.ts';
import { withTimeout } from '../../../core/time.ts';
import { ignoreClosed } from '../connection/errors.ts';
import { ANSWER_MS, type Tab } from './tab.ts';

const LEAVE_MS = 10_000;

/** Ends whatever keeps a tab's page from answering, and says what that was. It is only for a page that is to be left. */
export async function recover(tab: Tab): Promise<string[]> {
  if (tab.crashed) {
    await tab.revive();
    return [`${tab.id} had crashed, and is now blank`];
  }
  const done: string[] = [];
  if (tab.dialog) {
    done.push(`dismissed the ${tab.dialog.type} dialog ${quote(tab.dialog.message)} in ${tab.id}`);
    await dismissDialog(tab);
  }
  if (tab.navigating) {
    const form = isSendingForm(tab) ? '; it had sent a form, on which the site may have acted' : '';
    done.push(`stopped an unanswered navigation in ${tab.id}${form}`);
    await withTimeout(ANSWER_MS, tab.session.send('Page.stopLoading')).catch(ignoreClosed);
  }
  if ((await tab.responsive()) || tab.dialog) return done;
  return [...done, ...(await endLoop(tab))];
}

export function isSendingForm({ requests }: Tab): boolean {
  return requests.inFlight().some(({ isMainDocument, method }) => isMainDocument && useOf(method) === 'write');
}

/** The dialog counts as closed even if Chrome no longer knows of it. */
export async function dismissDialog(tab: Tab): Promise<void> {
  tab.dialog = undefined;
  await tab.answerDialog(false).catch(ignoreClosed);
}

async function endLoop(tab: Tab): Promise<string[]> {
  const { session, id } = tab;
  if (tab.frames.main) {
    const ended = await withTimeout(ANSWER_MS, session.send('Runtime.terminateExecution')).catch(ignoreClosed);
    return ended ? [`ended the page's own code in ${id}, which was not letting go`] : [];
  }
  // The page has never answered. A new tab is only slow to start. A tab that was stuck before it was adopted takes no
  // command, and the only way out is a navigation that gives it another process.
  if (!tab.adopted) return [];
  const left = session.send('Page.navigate', { url: 'data:,' }).then(() => tab.ping());
  await withTimeout(LEAVE_MS, left).catch(ignoreClosed);
  return [`${id} was stuck when Pillion reconnected, and its page had to be left`];
}
