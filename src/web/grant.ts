import { timingSafeEqual } from 'node:crypto';
import type { LaneId } from '../core/tabs.ts';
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
