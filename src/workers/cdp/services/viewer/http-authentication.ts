import { clip } from '../../../../core/text.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Questions } from './questions.ts';

const PATTERNS = [{ resourceType: 'Document' }, { resourceType: 'XHR' }, { resourceType: 'Fetch' }] as const;

/** Puts HTTP authentication to the person. Chrome then keeps the answer for the site, as if it had asked itself. */
export async function askHttpAuthentication(session: Session, questions: Questions): Promise<void> {
  const answered = new Set<string>();
  // Chrome reports a challenge only for a request that it has paused.
  session.on('Fetch.requestPaused', ({ requestId }) => session.post('Fetch.continueRequest', { requestId }));
  session.on('Fetch.authRequired', ({ requestId, authChallenge: { origin, realm } }) => {
    const question = { kind: 'signIn', realm: clip(realm, 200), again: answered.has(requestId) } as const;
    questions.ask(question, origin, (answer) => {
      const [username = '', password = ''] = answer ?? [];
      answered.add(requestId);
      const given = { response: 'ProvideCredentials', username, password } as const;
      const authChallengeResponse = answer ? given : ({ response: 'CancelAuth' } as const);
      return session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse });
    });
  });
  await session.send('Fetch.enable', { handleAuthRequests: true, patterns: [...PATTERNS] });
  reloadIfChallenged(session).catch(ignoreClosed);
}

/** A challenge that came before the viewer has left Chrome's error page, and only a reload repeats it. */
async function reloadIfChallenged(session: Session): Promise<void> {
  const expression = `location.protocol === 'chrome-error:' &&
    [401, 407].includes(performance.getEntriesByType('navigation')[0].responseStatus)`;
  const { result } = await session.send('Runtime.evaluate', { expression, silent: true });
  if (result.value !== true) return;
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
  // Reloading must not submit a form a second time.
  if (entries[currentIndex]?.transitionType !== 'form_submit') await session.send('Page.reload');
}
