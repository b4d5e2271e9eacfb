import fs from 'node:fs';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import type { ScreenKind } from '../core/viewer/screen.ts';
import type { Overview } from '../machines/overview.ts';
import { type Grant, stillHolds } from './grant.ts';

/** The screen that a grant gives at this moment. A display has one front tab, so two handoffs cannot share it. */
export function screenKindOf(grant: Grant, overview: Overview, device?: string | null): ScreenKind | undefined {
  const home = overview.lanes.find(({ lane }) => lane === grant.lane)?.browser ?? MAIN_BROWSER;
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
