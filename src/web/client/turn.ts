import type { PageState } from '../../core/viewer/screen.ts';
import { element, write } from './dom.ts';

/** Whose turn it is, in words for someone who does not read statecharts. */
export interface Turn {
  who: 'person' | 'agent' | 'nobody';
  title: string;
  detail: string;
}

const agent = (title: string, detail: string): Turn => ({ who: 'agent', title, detail });
const person = (title: string, detail: string): Turn => ({ who: 'person', title, detail });
const nobody = (title: string, detail: string): Turn => ({ who: 'nobody', title, detail });

export const OFFLINE = nobody('Reconnecting…', 'Pillion cannot be reached. This page keeps trying.');
export const EXPIRED = nobody('This is over', 'The link ended while this page was out of reach.');

export const ENDINGS: Record<NonNullable<PageState['over']>, Turn> = {
  done: agent('Handed back', 'Thank you. The agent goes on from where you left the page.'),
  cancelled: agent('Cancelled', 'The agent is told that you declined.'),
  closed: agent('Handed back', 'The viewer was closed, so the agent goes on.'),
  tabClosed: agent('The tab was closed', 'That was the agent’s last tab. It is told so, and can ask again.'),
  unblocked: agent('You are through', 'The site let you in, so the agent goes on.'),
  timeout: agent('Time ran out', 'Nothing happened here for a while. The agent can ask again.'),
  withdrawn: agent('No longer needed', 'The request was withdrawn.'),
  browserLost: nobody(
    'Chrome has gone',
    'It crashed or was closed, and the page is lost. The agent is told, and can ask again.',
  ),
  restarted: nobody('Pillion has restarted', 'The agent is told, and can ask again.'),
  hidden: agent('Hidden again', 'Your logins are kept. Run “pillion show” to come back.'),
  stopped: nobody('Pillion has stopped', 'Your logins are kept for its next start.'),
};

/** Whose turn it is in a lane, as the control room words it. */
export function turnIn(states: string[] | undefined): Turn {
  const is = (state: string) => states?.includes(state);
  if (!states) return nobody('No agent is here', 'The charts light up when one opens a lane.');
  if (is('handoff.awaitingClose')) return person('Your turn', 'The agent waits for you in the viewer.');
  if (is('handoff.shown')) return person('You are called', 'Open the viewer that the agent sent you.');
  const detail = is('lane.open.calls.working') ? 'It is using the browser.' : 'It is between two calls.';
  return agent('The agent’s turn', detail);
}

export function showTurn({ who, title, detail }: Turn): void {
  element('turn', HTMLElement).dataset.who = who;
  write('turn-title', title);
  write('turn-detail', detail);
  document.title = `${title} · Pillion`;
}
