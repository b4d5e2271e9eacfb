import { parseUrl } from '../../../../core/walls/address.ts';
import type { Blocked } from '../../../../core/walls/blocked.ts';
import type { Measurement } from '../../../../core/walls/measurement.ts';
import { WALLS, type Wall } from '../../../../core/walls/table.ts';

const CALL_THE_PERSON = 'call showBrowser with a reason and until "unblocked"';
const HINTS: Record<Blocked['kind'], string> = {
  challenge: `The site wants a person to pass a check. Do not try to solve it: ${CALL_THE_PERSON}.`,
  login: `The site wants a sign-in. To let the person sign in, ${CALL_THE_PERSON}.`,
  denied: 'The site has refused this browser, and a person cannot clear that. Do not retry: tell the person.',
};
const HEADLESS_HINT =
  'This browser is headless, and sites can tell. For an ordinary hidden one, install Xvnc and openbox ' +
  '(on Debian: apt install tigervnc-standalone-server openbox) and leave PILLION_DISPLAY unset.';

/** The wall to report for a measured page, if it has one. */
export function classify(page: Measurement, headless: boolean): Blocked | undefined {
  const [wall] = wallsOn(page);
  if (!wall) return undefined;
  const hint = headless ? `${HINTS[wall.kind]} ${HEADLESS_HINT}` : HINTS[wall.kind];
  return { name: wall.name, kind: wall.kind, url: page.url, hint };
}

/** Every row of the table that fits. A sign-in form may carry a captcha as well. */
export function wallsOn(page: Measurement): Wall[] {
  return WALLS.filter(
    (wall) =>
      hasHeader(wall, page) ||
      hasFrame(wall, page) ||
      hasTitle(wall, page) ||
      wall.ids?.some((id) => page.ids.includes(id)) ||
      wall.page?.(page),
  );
}

function hasHeader({ header }: Wall, { response }: Measurement): boolean {
  if (!header) return false;
  const [name, ...values] = header;
  const sent = response?.headers[name]?.toLowerCase().split(/[,\n]/) ?? [];
  return sent.some((value) => values.includes(value.trim()));
}

function hasFrame({ frame, answer }: Wall, { frames }: Measurement): boolean {
  return frames.some(({ url, name, answered }) => frame?.(parseUrl(url), name) && !(answer && answered));
}

function hasTitle({ titled }: Wall, { title, heading, source }: Measurement): boolean {
  if (!titled || !source) return false;
  const [pattern, inSource] = titled;
  return (pattern.test(title) || pattern.test(heading)) && inSource(source);
}
