import { type Fault, fault } from '../fault.ts';
import { addressOf } from '../page/address.ts';
import { ORPHAN } from '../tabs.ts';
import type { CallTraits } from '../tools/call-traits.ts';
import type { Confirmable } from './confirmation.ts';
import { liesWithin, urlRefusal } from './network-policy.ts';
import { isGuarded, type Rules } from './rules.ts';
import { tenantRefusal } from './tenancy.ts';

export interface CallRequest {
  tool: string;
  traits: CallTraits;
  /** The id of the lane that the call names, if it names one. */
  laneId?: string;
  client: Rules;
  /** The rules under which that lane was opened, if it exists. */
  lane?: Rules;
  /** The tenant that opened that lane, even if the lane has ended. */
  owner?: string;
  locked: boolean;
}

/** The restrictions on a permitted call that only the worker can enforce, because they depend on the page. */
export interface CallPolicy {
  guarded: boolean;
  /** If present, an expression of the caller's that has side effects fails with this. */
  sideEffects?: Fault;
  /** If present, a navigation that would post a form again fails with this. */
  resending?: Fault;
  confirm: Confirmable[];
  denyCredentials: boolean;
}

/** Decides whether a call may run, and under what policy. It must obey both its client's rules and its lane's. */
export function judgeCall(request: CallRequest): { refusal: Fault } | { policy: CallPolicy } {
  const { traits, client, lane = {}, locked } = request;
  const refuseChange = lane.readOnly ? whileReadOnly : locked ? underLock : undefined;
  const denyCredentials = !!(client.denyCredentials || lane.denyCredentials);
  const refusal =
    (client.tenant && tenantRefusal(client.tenant, request)) ??
    laneRefusal(request) ??
    (traits.mutates ? refuseChange?.(traits.mutates) : undefined) ??
    (traits.opens !== undefined && lane.fence ? urlRefusal(lane.fence, addressOf(traits.opens)) : undefined) ??
    (traits.invokes && denyCredentials ? pageToolDenied : undefined) ??
    (traits.evaluates && [client, lane].some(({ denied }) => denied?.includes('evaluate'))
      ? expressionDenied
      : undefined);
  if (refusal) return { refusal };
  const guarded = isGuarded(client) || isGuarded(lane);
  return {
    policy: {
      guarded,
      sideEffects: (refuseChange ?? (guarded ? underGuard : undefined))?.('an expression that may have side effects'),
      resending: refuseChange?.('loading a page that would send its form again'),
      confirm: [...new Set([...(client.confirm ?? []), ...(lane.confirm ?? [])])],
      denyCredentials,
    },
  };
}

/** The error for a call that was permitted before the person locked the browser, if the call could change something. */
export function lockRefusal({ traits, policy }: { traits: CallTraits; policy: CallPolicy }): Fault | undefined {
  const mayChange =
    traits.mutates || (traits.evaluates && !policy.sideEffects) || (traits.revisits && !policy.resending);
  const what = 'the person locked the browser, so this call was stopped; what it did so far stands';
  return mayChange ? { ...underLock(''), what } : undefined;
}

function laneRefusal({ tool, laneId, client, lane }: CallRequest): Fault | undefined {
  const own = 'call openLane for a lane of your own';
  if (laneId === ORPHAN && isGuarded(client))
    return fault('LANE_NOT_FOUND', `there is no lane "orphan": this server's guards hide the person's tabs`, own);
  if (lane?.denied?.includes(tool))
    return fault('REFUSED', `this lane was opened by a client that may not use ${tool}`, own);
  // A network policy is fixed when the lane's browser context is created, so it cannot be tightened for one call.
  if (lane && client.fence && !liesWithin(lane.fence ?? {}, client.fence))
    return fault('REFUSED', "this lane can reach more than this server's flags allow", own);
  // Chrome shows Pillion only the requests of workers that started after the guard did.
  if (lane && client.confirm?.includes('write') && !lane.confirm?.includes('write'))
    return fault('REFUSED', 'this lane was opened without --confirm write, which cannot be added later', own);
  return undefined;
}

const pageToolDenied = fault(
  'REFUSED',
  "a page's tool can fill any field, which --deny credentials rules out",
  'use act instead',
);

/** A step's expression can do whatever `evaluate` can, so denying that tool denies the expression too. */
const expressionDenied = fault(
  'REFUSED',
  'evaluate is not allowed here, and so neither is an expression',
  'wait for a text or a selector',
);

function whileReadOnly(change: string): Fault {
  const what = `this lane is read-only, which rules out ${change}`;
  return fault('REFUSED', what, 'navigate and look, or use another lane');
}

function underLock(change: string): Fault {
  const next = 'navigating and looking still work; for more, ask them to run `pillion unlock`';
  return fault('LOCKED', `the person has locked the browser, which rules out ${change}`, next);
}

function underGuard(change: string): Fault {
  const what = `a guard rules out ${change}`;
  return fault('REFUSED', what, 'only read, with querySelector and no await; act changes the page');
}
