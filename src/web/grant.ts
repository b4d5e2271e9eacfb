import { timingSafeEqual } from 'node:crypto';
import fs from 'node:fs';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import type { LaneOverview, Overview } from '../core/overview.ts';
import type { LaneId } from '../core/tabs.ts';
import type { PageState, ScreenKind } from '../core/viewer/screen.ts';

/** What a link's token gives access to: a handoff, `pillion show` (a claim) or `pillion watch`. */
export type Grant = {
  token: string;
  /** The page came by PILLION_PUBLIC_URL, so the person may be far from their desktop. */
  remote?: boolean;
} & ({ kind: 'handoff'; lane: LaneId } | { kind: 'claim' | 'watch'; lane?: undefined });

/** The machines hold the only record of tokens, so one cannot outlive its handoff or claim. */
export function grantFor(token: string, { lanes, personLink }: Overview, watchToken: string): Grant | undefined {
  const given = Buffer.from(token);
  const is = (known: string | undefined) =>
    known !== undefined && known.length === given.length && timingSafeEqual(given, Buffer.from(known));
  const lane = lanes.find(({ handoff }) => is(handoff.link?.token))?.lane;
  if (lane) return { kind: 'handoff', token, lane };
  if (is(personLink?.token)) return { kind: 'claim', token };
  return is(watchToken) ? { kind: 'watch', token } : undefined;
}

export function isValid({ kind, token }: Grant, { lanes, personLink, supervisor }: Overview): boolean {
  if (kind === 'watch') return supervisor !== 'stopped';
  if (kind === 'claim') return personLink?.token === token;
  return lanes.some(({ handoff }) => handoff.link?.token === token);
}

/** Chooses how the browser is shown. A viewer that could use VNC gets it only while it has the display to itself. */
export function screenKindOf(grant: Grant, overview: Overview, device?: string): ScreenKind | undefined {
  const home = overview.lanes.find(({ lane }) => lane === grant.lane)?.browser ?? MAIN_BROWSER;
  const { running, display } = overview.browsers.find(({ name }) => name === home) ?? {};
  const lanes = overview.lanes.filter((lane) => lane.browser === home);
  if (grant.kind === 'watch' || !running || !isValid(grant, overview)) return undefined;
  const handoffs = lanes.filter(({ handoff }) => handoff.open);
  const guarded = handoffs.some(({ lane, handoff }) => lane === grant.lane && handoff.guarded);
  if (!display || guarded) return 'screencast';
  if (display.kind === 'desktop' && !grant.remote) return 'window';
  // A page names its device only if it cannot use VNC.
  if (device) return 'screencast';
  // wayvnc can be started again, but an Xvnc whose socket was deleted cannot be reached any more.
  return display.vncSocket && (display.wayland || fs.existsSync(display.vncSocket)) ? 'vnc' : 'screencast';
}

/** Returns a function that builds what one page may see: state names and labels, but no lane id and no token. */
export function pageStatesFor(grant: Grant): (overview: Overview) => PageState {
  let keys = new Map<LaneId, number>();
  let lastKey = 0;
  const chart = (lanes: LaneOverview[]) => {
    keys = new Map(lanes.map(({ lane }) => [lane, keys.get(lane) ?? ++lastKey]));
    return lanes.map(({ lane, label, states }) => ({ key: keys.get(lane) ?? 0, label, states }));
  };
  return (overview) => {
    const { kind, lane } = grant;
    const { states, supervisor } = overview;
    const valid = isValid(grant, overview);
    if (kind !== 'handoff') {
      const over = supervisor === 'running' ? 'hidden' : 'stopped';
      return { kind, states, lanes: chart(overview.lanes), over: valid ? undefined : over };
    }
    const own = overview.lanes.find((other) => other.lane === lane);
    const pageState = { kind, states, reason: own?.handoff.reason };
    const confirmation = own?.handoff.confirmation && { ...own.handoff.confirmation, digest: undefined };
    if (own && valid) return { ...pageState, confirmation, lanes: chart([own]) };
    // The lane may have changed or ended since, but this page still shows the handoff that ended.
    const laneStates = own?.states.filter((state) => state.startsWith('lane.')) ?? ['lane.closed'];
    const ended = { key: 1, label: own?.label, states: [...laneStates, 'handoff.rehidden'] };
    const { outcome = 'withdrawn', cause } = own?.handoff.ending ?? {};
    return { ...pageState, lanes: [ended], over: supervisor === 'running' ? (cause ?? outcome) : 'stopped' };
  };
}
