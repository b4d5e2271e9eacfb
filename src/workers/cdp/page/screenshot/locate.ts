import { codedError } from '../../../../core/fault.ts';
import { CONTROLS, HAS_REF, IN_VIEW, type Line } from '../../../../core/page/line.ts';
import { hiddenOf, maskOf } from '../../../../core/secrets/mask.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { Box } from '../../../../injected/reading/boxes.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { CallScope } from '../call-scope.ts';
import { type Placement, placementOf } from '../child-frames.ts';
import type { Page } from '../page.ts';
import { takeSnapshot } from '../snapshot/snapshot.ts';
import type { Target } from '../target.ts';

// These give boxes in the tab's viewport, whichever frame an element is in.

/** A sandboxed frame without scripts never reports that it has been drawn. */
const DRAWN_MS = 1000;
const MAX_CANDIDATES = 5000;

export async function locateElement(page: Page, { injected, id }: Target): Promise<Box> {
  await withTimeout(DRAWN_MS, injected.call('revealForPicture', id));
  const [box, placement] = await Promise.all([injected.call('boxForPicture', id), placementOf(page, injected)]);
  if (box.width >= 1 && box.height >= 1) return placed(box, placement);
  throw codedError('NOT_VISIBLE', 'the element takes up no room', 'take the screenshot without a ref');
}

export async function locateControls(page: Page, onlyInView: boolean): Promise<{ line: Line; box: Box }[]> {
  const { lines } = await takeSnapshot(page);
  const controls = lines
    .filter((line) => isControl(line) && (!onlyInView || line.flags & IN_VIEW))
    .slice(0, MAX_CANDIDATES);
  const inDocument = async (injected: InjectedScript) => {
    const own = controls.filter((line) => line.documentId === injected.documentId);
    if (own.length === 0) return [];
    const ids = own.map(({ id }) => id);
    const [boxes, placement] = await Promise.all([injected.call('boxesToMark', ids), placementOf(page, injected)]);
    return own.flatMap((line, index) => (boxes[index] ? { line, box: placed(boxes[index], placement) } : []));
  };
  const found = await page.tab.interruptible(
    Promise.all(page.injectedScripts().map((injected) => inDocument(injected).catch(ignoreInterrupted))),
  );
  return found.flatMap((located) => located ?? []);
}

/** Finds the visible stored secrets, if the page has a frame of their origin. */
export async function locateSecrets({ page, secrets }: CallScope): Promise<Box[]> {
  const origins = page.tab.frames.all().map(({ url }) => URL.parse(url)?.origin);
  if (!secrets.some(({ origin }) => origins.includes(origin))) return [];
  const mask = maskOf(hiddenOf(secrets));
  const shows = ({ name, states }: Line) =>
    /\bpassword filled\b/.test(states) || [name, states].some((text) => mask(text) !== text);
  const lines = (await takeSnapshot(page)).lines.filter(shows);
  const inDocument = async (injected: InjectedScript) => {
    const ids = lines.flatMap((line) => (line.documentId === injected.documentId ? [line.id] : []));
    if (ids.length === 0) return [];
    const [boxes, placement] = await Promise.all([injected.call('boxesToHide', ids), placementOf(page, injected)]);
    return boxes.map((box) => placed(box, placement));
  };
  return (await Promise.all(page.injectedScripts().map(inDocument)))
    .flat()
    .filter(({ width, height }) => width > 0 && height > 0);
}

/** Rows and forms have refs too, but marking them would clutter the picture. */
function isControl({ flags, role, states }: Line): boolean {
  const acts = CONTROLS.has(role) || role === 'clickable' || role === 'img' || states.endsWith('clickable');
  return acts && (flags & HAS_REF) !== 0;
}

function placed({ x, y, width, height }: Box, { left, top, scaleX, scaleY }: Placement): Box {
  return { x: left + x * scaleX, y: top + y * scaleY, width: width * scaleX, height: height * scaleY };
}
