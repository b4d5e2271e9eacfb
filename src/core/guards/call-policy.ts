import { type Fault, fault } from '../fault.ts';
import { addressOf, moveOf } from '../page/address.ts';
import { definitionOf, type Step } from '../steps/definitions.ts';
import { ORPHAN } from '../tabs.ts';
import type { Confirmable } from './confirmation.ts';
import { liesWithin, urlRefusal } from './network-policy.ts';
import { isGuarded, type Rules } from './rules.ts';
import { tenantRefusal } from './tenancy.ts';

export interface CallRequest {
  tool: string;
  /** As the tool's schema has passed them. */
  args: { lane?: string; url?: string; steps?: Step[]; name?: string; do?: string };
  client: Rules;
  /** Those of the lane that the call names, if there is one. */
  lane?: Rules;
  /** The tenant that opened that lane, even if it has ended. */
  owner?: string;
  locked: boolean;
}

/** What a call that may run is held to, where only the page can tell. */
export interface CallPolicy {
  guarded: boolean;
  /** If present, the caller's expressions must have no side effects, and one that has fails with this. */
  sideEffects?: Fault;
  /** If present, nothing may be sent again that was sent to change something. */
  resending?: Fault;
  confirm: Confirmable[];
  denyCredentials: boolean;
}

/** A tool that is not named here, or in `changeIn`, is taken to change things. */
const LOOKING_TOOLS = [
  ...['openLane', 'setTtl', 'listTabs', 'closeTabs', 'closeAllTabs', 'destroyLane'],
  ...['showBrowser', 'hideBrowser', 'browserStatus'],
  ...['navigate', 'observe', 'read', 'screenshot', 'evaluate', 'traffic', 'console'],
];

/** Why a call may not run, or else the terms on which it may. It obeys both its client's rules and its lane's. */
export function judgeCall(asking: CallRequest): { refusal: Fault } | { policy: CallPolicy } {
  const { client, lane = {} } = asking;
  const stilled = stillness(asking);
  const change = changeIn(asking);
  const refusal =
    tenantRefusal(asking) ??
    laneRefusal(asking) ??
    (change ? stilled?.(change) : undefined) ??
    addressRefusal(asking) ??
    pageToolRefusal(asking) ??
    expressionRefusal(asking);
  if (refusal) return { refusal };
  const guarded = isGuarded(client) || isGuarded(lane);
  return {
    policy: {
      guarded,
      sideEffects: (stilled ?? (guarded ? underGuard : undefined))?.('an expression that may have side effects'),
      resending: stilled?.('loading a page that would send its form again'),
      confirm: [...new Set([...(client.confirm ?? []), ...(lane.confirm ?? [])])],
      denyCredentials: !!(client.denyCredentials || lane.denyCredentials),
    },
  };
}

/** Why a call that is under way must stop, now that the lock has closed. */
export function lockRefusal(
  asking: Omit<CallRequest, 'locked'>,
  { sideEffects, resending }: CallPolicy,
): Fault | undefined {
  const { tool, args } = asking;
  const runsFreely = !sideEffects && (tool === 'evaluate' || waitsForExpression(args));
  const mayResend = !resending && tool === 'navigate' && moveOf(args.url ?? '');
  if (!changeIn(asking) && !runsFreely && !mayResend) return undefined;
  return {
    ...underLock(''),
    what: 'the person locked the browser, so this call was stopped; what it did so far stands',
  };
}

function laneRefusal({ tool, args, client, lane }: CallRequest): Fault | undefined {
  const own = 'call openLane for a lane of your own';
  if (args.lane === ORPHAN && isGuarded(client))
    return fault('LANE_NOT_FOUND', `there is no lane "orphan": this server's guards hide the person's tabs`, own);
  if (lane?.denied?.includes(tool))
    return fault('REFUSED', `this lane was opened by a client that may not use ${tool}`, own);
  // A fence is built with a lane's cookie jar, and cannot be put round it for one call.
  if (lane && client.fence && !liesWithin(lane.fence ?? {}, client.fence))
    return fault('REFUSED', "this lane can reach more than this server's flags allow", own);
  return undefined;
}

function addressRefusal({ tool, args: { url = '' }, lane }: CallRequest): Fault | undefined {
  return tool === 'navigate' && lane?.fence && !moveOf(url) ? urlRefusal(lane.fence, addressOf(url)) : undefined;
}

function pageToolRefusal({ tool, args, client, lane }: CallRequest): Fault | undefined {
  if (tool !== 'pageTools' || args.name === undefined || !(client.denyCredentials || lane?.denyCredentials))
    return undefined;
  return fault('REFUSED', "a page's tool can fill any field, which --deny credentials rules out", 'use act instead');
}

/** A step's expression can do whatever `evaluate` can. */
function expressionRefusal({ args, client, lane }: CallRequest): Fault | undefined {
  if (!waitsForExpression(args) || ![client, lane].some((rules) => rules?.denied?.includes('evaluate')))
    return undefined;
  return fault(
    'REFUSED',
    'evaluate is not allowed here, and so neither is an expression',
    'wait for a text or a selector',
  );
}

function waitsForExpression({ steps = [] }: CallRequest['args']): boolean {
  return steps.some(({ expression }) => expression !== undefined);
}

/** The part of a call that would change something. */
function changeIn({ tool, args }: Pick<CallRequest, 'tool' | 'args'>): string | undefined {
  if (tool === 'act') {
    const step = args.steps?.find((each) => definitionOf(each).mutates);
    return step && `the step ${step.do}`;
  }
  if (tool === 'pageTools') return args.name === undefined ? undefined : "calling a page's tool";
  if (tool === 'storage') return args.do === 'cookies' || args.do === 'save' ? undefined : 'writing to storage';
  return LOOKING_TOOLS.includes(tool) ? undefined : tool;
}

/** How a change is refused, if all are. */
function stillness({ lane, locked }: CallRequest): ((change: string) => Fault) | undefined {
  return lane?.readOnly ? whileReadOnly : locked ? underLock : undefined;
}

function whileReadOnly(change: string): Fault {
  return fault(
    'REFUSED',
    `this lane is read-only, which rules out ${change}`,
    'navigate and look, or use another lane',
  );
}

function underLock(change: string): Fault {
  const next = 'navigating and looking still work; for more, ask them to run `pillion unlock`';
  return fault('LOCKED', `the person has locked the browser, which rules out ${change}`, next);
}

function underGuard(change: string): Fault {
  return fault(
    'REFUSED',
    `a guard rules out ${change}`,
    'only read, with querySelector and no await; act changes the page',
  );
}
