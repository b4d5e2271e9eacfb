import { timingSafeEqual } from 'node:crypto';
import fs from 'node:fs';
import { MAIN } from '../core/browser/backends.ts';
import type { LaneId } from '../core/tabs.ts';
import type { ScreenKind } from '../core/viewer/screen.ts';
import type { Overview } from '../machines/overview.ts';

/** What a token opens. */
export type Grant = {
  token: string;
  /** The page came by PILLION_PUBLIC_URL, so the person may be far from their desktop. */
  afar?: boolean;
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

export function stillHolds({ kind, token }: Grant, { lanes, personLink, supervisor }: Overview): boolean {
  if (kind === 'watch') return supervisor !== 'stopped';
  if (kind === 'claim') return personLink?.token === token;
  return lanes.some(({ handoff }) => handoff.link?.token === token);
}

/** The screen that a grant gives at this moment. A display has one front tab, so two handoffs cannot share it. */
export function screenFor(grant: Grant, overview: Overview, device?: string | null): ScreenKind | undefined {
  const home = overview.lanes.find(({ lane }) => lane === grant.lane)?.browser ?? MAIN;
  const { state: browser, display } = overview.browsers.find(({ name }) => name === home) ?? {};
  const lanes = overview.lanes.filter((lane) => lane.browser === home);
  if (grant.kind === 'watch' || browser !== 'running' || !stillHolds(grant, overview)) return undefined;
  const handoffs = lanes.filter(({ handoff }) => handoff.open);
  const guarded = handoffs.some(({ lane, handoff }) => lane === grant.lane && handoff.guarded);
  if (!display || guarded || (grant.kind === 'handoff' && handoffs.length > 1)) return 'screencast';
  if (display.kind === 'desktop' && !grant.afar) return 'window';
  // Chrome's window does not suit a finger or a narrow viewer, and an `insecure` or `blind` one cannot show it.
  if (device) return 'screencast';
  // wayvnc can be started again, but an Xvnc whose socket was deleted cannot be reached any more.
  return display.vncSocket && (display.wayland || fs.existsSync(display.vncSocket)) ? 'vnc' : 'screencast';
}
