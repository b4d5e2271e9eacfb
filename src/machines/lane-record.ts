import type { SnapshotFrom } from 'xstate';
import { REQUEST_LOST } from '../core/guards/confirmation.ts';
import type { LanePolicy } from '../core/lane-policy.ts';
import type { LaneRecord } from '../core/stored/registry.ts';
import { ORPHAN } from '../core/tabs.ts';
import type { laneMachine } from './lane.ts';

export type LaneSnapshot = SnapshotFrom<typeof laneMachine>;

/** What the CDP worker is to enforce for a lane. */
export function policyOf(snapshot: LaneSnapshot): LanePolicy {
  const { lane, resources, contextOptions, confirm, locked } = snapshot.context;
  return { lane, ...resources, contextOptions, confirm, locked, shown: snapshot.hasTag('shown') };
}

/** What the next supervisor would need to go on with a lane, if this one were killed now. */
export function recordOf(snapshot: LaneSnapshot): LaneRecord {
  const { lane, label, browser, contextOptions: jar, rules, ttlMinutes, byUse, notices, unreported } = snapshot.context;
  const { targets, ...resources } = snapshot.context.resources;
  const tabs = byUse.flatMap((tab) => (targets[tab] ? { tab, targetId: targets[tab] } : []));
  const confirm = snapshot.context.confirm.length > 0 ? snapshot.context.confirm : undefined;
  const record = {
    lane,
    label,
    browser,
    jar,
    rules,
    confirm,
    ttlMinutes,
    tabs,
    ...resources,
    deadline: expiryOf(snapshot),
  };
  if (!snapshot.hasTag('handedOver')) return { ...record, notices, unreported };
  const lost = snapshot.children.confirmation?.getSnapshot().context.queue.length ? [REQUEST_LOST] : [];
  const why = 'the handoff was withdrawn because Pillion restarted; call showBrowser again if it is still needed';
  const note = snapshot.children.handoff?.getSnapshot().context.note || undefined;
  return {
    ...record,
    notices: [...notices, why, ...lost],
    unreported: { outcome: 'withdrawn', cause: 'restarted', note },
  };
}

/** It is rounded to a second, so that a busy lane's record seldom changes. A closing lane is recorded as expired. */
function expiryOf(snapshot: LaneSnapshot): number {
  if (!snapshot.hasTag('open') || snapshot.context.lane === ORPHAN) return 0;
  const { expiresAt, now, ttlMinutes } = snapshot.context;
  return Math.ceil((snapshot.hasTag('expiring') ? expiresAt : now() + ttlMinutes * 60_000) / 1000) * 1000;
}
