import type { SnapshotFrom, StateValue } from 'xstate';
import type { LaneOverview, Overview } from '../core/overview.ts';
import { ORPHAN } from '../core/tabs.ts';
import type { LaneSnapshot } from './lane-record.ts';
import type { supervisorMachine } from './supervisor.ts';
import { actorOf, claimsOf, lanesOf } from './supervisor-context.ts';

export type SupervisorSnapshot = SnapshotFrom<typeof supervisorMachine>;

/** Describes all the machines. Given a hosted server's tenant, it leaves out every lane that is not that tenant's. */
export function overviewOf(snapshot: SupervisorSnapshot, tenant?: string): Overview {
  const { context, value } = snapshot;
  const main = snapshot.children.browser?.getSnapshot();
  const lanes = lanesOf(context, tenant).map(laneOverviewOf);
  const claims = claimsOf(context, tenant).length;
  return {
    states: [...activeStates('supervisor', value), ...activeStates('browser', main?.value ?? 'stopped')],
    supervisor: topState(value) as Overview['supervisor'],
    locked: snapshot.hasTag('locked'),
    browser: topState(main?.value ?? 'stopped'),
    display: main?.context.display,
    chrome: main?.context.chrome,
    browsers: [...context.sources.keys()].map((name) => {
      const browser = snapshot.children[actorOf(name)]?.getSnapshot();
      const { value = 'stopped', context } = browser ?? {};
      const [states, running] = [activeStates('browser', value), !!browser?.hasTag('connected')];
      return { name, state: topState(value), running, states, display: context?.display };
    }),
    onScreen: snapshot.hasTag('onScreen') && claims > 0,
    claims,
    personLink: context.personLink,
    personOpening: snapshot.hasTag('personOpening'),
    tabs: lanes.reduce((sum, { tabs }) => sum + tabs.length, 0),
    lanes: lanes.filter(({ lane }) => lane !== ORPHAN),
  };
}

function laneOverviewOf(snapshot: LaneSnapshot): LaneOverview {
  const { context, value, children } = snapshot;
  const { lane, label, browser, contextOptions, rules, tabs, byUse, expiresAt, queue, started } = context;
  const handoff = children.handoff?.getSnapshot();
  const asking = children.confirmation?.getSnapshot();
  const { tab, reason, link, ending, endsAt, guarded, withheld, confirmation } = handoff?.context ?? {};
  const open = !!handoff?.hasTag('open');
  const calls = typeof value === 'object' && value.open.calls;
  return {
    lane,
    label,
    browser,
    isolated: contextOptions?.name === lane && !contextOptions.seeded,
    rules,
    tabs,
    currentTab: byUse.at(-1),
    expiresAt: snapshot.hasTag('expiring') ? expiresAt : undefined,
    call:
      started && typeof calls === 'object'
        ? { tool: started.call.tool, stage: calls.working, since: started.since, waiting: queue.length - 1 }
        : undefined,
    states: [
      ...activeStates('lane', value),
      ...activeStates('handoff', handoff?.value ?? 'hidden'),
      ...(asking?.hasTag('open') ? activeStates('confirmation', asking.value) : []),
    ],
    handoff: {
      state: topState(handoff?.value ?? 'hidden'),
      stage: handoff && !handoff.hasTag('idle') ? innermostState(handoff.value) : undefined,
      open,
      tab,
      reason,
      ending,
      ...(open && { link, endsAt, guarded, withheld, confirmation }),
    },
  };
}

function innermostState(value: StateValue): string {
  return typeof value === 'string' ? value : Object.entries(value).flat().join('.');
}

function topState(value: StateValue): string {
  return typeof value === 'string' ? value : Object.keys(value).join();
}

function activeStates(path: string, value: StateValue): string[] {
  if (typeof value === 'string') return [`${path}.${value}`];
  return Object.entries(value).flatMap(([key, inner = {}]) => [
    `${path}.${key}`,
    ...activeStates(`${path}.${key}`, inner),
  ]);
}
