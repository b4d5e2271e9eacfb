import type { Protocol } from 'devtools-protocol';
import { codedError } from '../../../../core/fault.ts';
import { INLINE_SIDE, imageSize } from '../../../../core/page/picture-size.ts';
import type { PageArguments } from '../../../../core/page/request.ts';
import type { Box } from '../../../../injected/reading/boxes.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { CallScope } from '../call-scope.ts';
import { targetOfRef } from '../target.ts';
import { locateControls, locateElement, locateSecrets } from './locate.ts';
import { withPanesExpanded } from './panes.ts';

/** These are JPEG's limit, and what Chrome can hold in about half a gigabyte. */
const MAX_SIDE = 65_000;
const MAX_PIXELS = 120_000_000;
const MAX_MARKS = 500;
const QUALITY = 80;
/** Below this, ordinary text cannot be read. */
const LEGIBLE_SCALE = 0.5;

type Wanted = PageArguments['screenshot'] & { format: 'jpeg' | 'png' };
type Layout = Awaited<ReturnType<typeof measure>>;

interface Picture {
  /** In base64. */
  data: string;
  /** Its line in the report's head. */
  line: string;
  /** The lines that say what it leaves out. */
  notes?: string[];
}

export async function takePicture(scope: CallScope, wanted: Wanted): Promise<Picture> {
  if (!wanted.fullPage) return takeAsLaidOut(scope, wanted);
  const { value, expanded, notes } = await withPanesExpanded(scope, () => takeAsLaidOut(scope, wanted));
  return { data: value.data, line: expanded ? value.line.replace(/^image \S+/, '$& expanded') : value.line, notes };
}

async function takeAsLaidOut(scope: CallScope, wanted: Wanted): Promise<Picture> {
  const { page, secrets } = scope;
  const { ref, fullPage, marks } = wanted;
  // To save time, a plain capture starts before the page is measured. It is discarded if a clip is needed.
  const usual = page.needsNoClip && ref === undefined && !fullPage && !marks && secrets.length === 0;
  const begun = usual ? requestImage(scope, wanted) : undefined;
  begun?.catch(ignoreInterrupted);
  const layout = await measure(scope, wanted);
  if (!layout.beyond) return capture(scope, wanted, layout, begun);
  try {
    await layout.injected.call('hideScrollbars');
    return await capture(scope, wanted, await measure(scope, wanted));
  } finally {
    await layout.injected.call('showScrollbars').catch(ignoreInterrupted);
  }
}

/** Gives the wanted area of the document, and whether it reaches beyond the viewport. */
async function measure({ page }: CallScope, { ref, fullPage }: Wanted) {
  const element = ref === undefined ? undefined : await locateElement(page, targetOfRef(page, ref));
  return page.onCurrentDocument(async (main) => {
    const injected = await page.injected(main);
    const { view, whole, origin, density, zoom } = await injected.call('measurePage');
    const inDocument = (box: Box) => ({ ...box, x: box.x + origin.x, y: box.y + origin.y });
    const area = element ? wholePixels(inDocument(element), whole) : fullPage ? whole : view;
    return { injected, view, area, beyond: !encloses(view, area), inDocument, density, zoom };
  });
}

async function capture(scope: CallScope, wanted: Wanted, layout: Layout, begun?: Promise<string>): Promise<Picture> {
  const { page } = scope;
  const { marks, format, saveTo } = wanted;
  const { injected, view, area, beyond, inDocument, density, zoom } = layout;
  const controls = marks ? await locateControls(page, !beyond) : [];
  const secrets = (await locateSecrets(scope)).map(inDocument).filter((box) => overlaps(box, area));
  const redrawn = marks || secrets.length > 0;
  const scale = saveTo === undefined ? Math.min(1, INLINE_SIDE / Math.max(area.width, area.height)) : 1;
  checkSize(area, scale);

  // A clip makes Chrome resize the page's surface twice, so it is avoided where possible.
  const plain = area === view && scale === 1 && density === 1 && zoom === 1;
  if (area === view) page.needsNoClip = plain;
  const clip = plain ? undefined : { ...area, scale: scale / density };
  // The early capture must end before another starts.
  const early = await begun?.catch(ignoreInterrupted);
  const lossless = redrawn && ({ format: 'png', optimizeForSpeed: true } as const);
  let data =
    (plain && early) || (await requestImage(scope, wanted, { clip, captureBeyondViewport: beyond, ...lossless }));

  const inPicture = (box: Box) => ({
    x: (box.x - area.x) * scale,
    y: (box.y - area.y) * scale,
    width: box.width * scale,
    height: box.height * scale,
  });
  const drawn = controls
    .map(({ line, box }) => ({ line, box: inDocument(box) }))
    .filter(({ box }) => overlaps(box, area))
    .slice(0, MAX_MARKS)
    .map(({ line, box }) => ({ ref: page.refs.refOf(line), ...inPicture(box) }));
  if (redrawn)
    data = await injected.call('drawMarks', data, drawn, secrets.map(inPicture), `image/${format}`, QUALITY / 100);

  const { width, height } = imageSize(data);
  const [left, top] = [Math.round(area.x - view.x), Math.round(area.y - view.y)];
  const facts = [
    `image ${width}x${height}`,
    scale < 1 && `scale=${Number(scale.toPrecision(3))}`,
    (left !== 0 || top !== 0) && `at=${left},${top}`,
    marks && `marks=${drawn.length}`,
    secrets.length > 0 && `masked=${secrets.length}`,
    scale < LEGIBLE_SCALE && '-- too small to read; use saveTo, a ref, or scroll',
  ];
  return { data, line: facts.filter(Boolean).join(' ') };
}

async function requestImage({ page, signal }: CallScope, wanted: Wanted, how?: Protocol.Page.CaptureScreenshotRequest) {
  signal.throwIfAborted();
  const request = { format: wanted.format, quality: QUALITY, optimizeForSpeed: wanted.saveTo === undefined, ...how };
  return (await page.tab.interruptible(page.tab.session.send('Page.captureScreenshot', request))).data;
}

function wholePixels(box: Box, page: Box): Box {
  const [x, y] = [Math.max(0, Math.round(box.x)), Math.max(0, Math.round(box.y))];
  const [right, bottom] = [Math.min(page.width, box.x + box.width), Math.min(page.height, box.y + box.height)];
  return { x, y, width: Math.max(1, Math.round(right) - x), height: Math.max(1, Math.round(bottom) - y) };
}

function checkSize({ width, height }: Box, scale: number): void {
  const [across, down] = [width * scale, height * scale];
  if (Math.max(across, down) <= MAX_SIDE && across * down <= MAX_PIXELS && Math.min(across, down) >= 1) return;
  const what = `${Math.round(width)}x${Math.round(height)} px is too much for one picture`;
  throw codedError('PAGE_TOO_LARGE', what, 'take a part, by ref or by scrolling, or use format "pdf"');
}

function encloses(outer: Box, { x, y, width, height }: Box): boolean {
  const [right, bottom] = [outer.x + outer.width + 1, outer.y + outer.height + 1];
  return x >= outer.x - 1 && y >= outer.y - 1 && x + width <= right && y + height <= bottom;
}

function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
