import type { SnapshotFrom } from 'xstate';
import type { LaneRecord } from '../core/stored/registry.ts';
import { ORPHAN, type TabId } from '../core/tabs.ts';
import type { laneMachine } from './lane.ts';

type Facts = Omit<LaneRecord, 'tabs' | 'context' | 'ports' | 'lastRef'> & { tabs: TabId[] };

/** What the lane would have to be given to go on under another supervisor, were this one to die now. */
export function laneFacts(snapshot: SnapshotFrom<typeof laneMachine>): Facts {
  const { lane, label, browser, jar, rules, ttlMinutes, byUse: tabs, notices, unreported } = snapshot.context;
  const facts = { lane, label, browser, jar, rules, ttlMinutes, tabs, deadline: deadlineOf(snapshot) };
  if (!snapshot.matches('open') || snapshot.matches({ open: { turn: 'agent' } }))
    return { ...facts, notices, unreported };
  const why = 'the handoff was withdrawn because Pillion restarted; call showBrowser again if it is still needed';
  return { ...facts, notices: [...notices, why], unreported: { outcome: 'withdrawn' } };
}

/** In whole seconds, so that a busy lane's record seldom changes. A lane that is closing is overdue. */
function deadlineOf(snapshot: SnapshotFrom<typeof laneMachine>): number {
  if (!snapshot.matches('open') || snapshot.context.lane === ORPHAN) return 0;
  const { deadline, now, ttlMinutes } = snapshot.context;
  const quiet = snapshot.matches({ open: { ttl: 'counting' } });
  return Math.ceil((quiet ? deadline : now() + ttlMinutes * 60_000) / 1000) * 1000;
}
