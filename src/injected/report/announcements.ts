import { dropOldest } from '../../core/drop-oldest.ts';
import type { Announcement } from '../../core/page/view.ts';
import { clip } from '../../core/text.ts';
import { after } from '../settling/clock.ts';
import { type SnapshotNode, visit } from '../snapshot/snapshot-node.ts';
import { childrenOf, isElement, shadowRootsOf, unshadowed } from '../tree.ts';
import { LIVE_REGIONS, regionOf } from './regions.ts';
import { visibleTexts } from './visible-texts.ts';

// Follows what alerts, live regions and toasts show, since that may be gone before the next snapshot. Only text that a
// person could read counts, so a region that is meant for screen readers alone says nothing.

const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
/** Changes are looked at this long after they begin. Nobody could read a text that is gone sooner. */
const CHECK_MS = 50;
/** A region with nothing to read is looked at this many times, because it may be fading or sliding in. */
const TRIES = 20;
const MAX_CHANGED = 100;
const MAX_KEPT = 30;
const MAX_TEXT = 300;
/** The next change says how such work ended. */
const IN_PROGRESS = /^\W*\w+ing( (?!fail)\w+){0,2} ?(…|\.\.\.)$/i;

interface Followed extends Announcement {
  region: Element;
  blocks: string[];
  /** It took the place of a text that differed only in its numbers. */
  counts: boolean;
}

const followed = new Set<Followed>();
/** The elements that have changed since the last check, and whether their content may be new or newly shown. */
const changed = new Map<Element, boolean>();
const triesLeft = new Map<Element, number>();
const observer = new MutationObserver((records) => records.forEach(noteMutation));
const roots = new WeakSet<Node>();
/** For each region that has been read, the blocks that it had in a snapshot before that, and still shows. */
const standing = new WeakMap<Element, string[]>();
let reported: SnapshotNode[] = [];
let lastId = 0;
let scheduled = false;
let hasNews = false;
let wake: (() => void) | undefined;

/** The latest announcements, as they stand at the snapshot that has found these nodes. */
export function announcementsNow(nodes: SnapshotNode[]): Announcement[] {
  watchForAnnouncements(document);
  for (const { region, shown } of followed) if (shown) triesLeft.set(region, triesLeft.get(region) ?? 1);
  check();
  reported = nodes;
  return list();
}

/** Resolves with the latest announcements once one has come or gone. */
export async function nextAnnouncements(): Promise<Announcement[]> {
  watchForAnnouncements(document);
  if (!hasNews)
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  hasNews = false;
  return list();
}

/** No mutation shows that an element has been given a shadow root, so a snapshot passes on those that it finds. */
export function watchForAnnouncements(root: Document | ShadowRoot): void {
  if (roots.has(root)) return;
  roots.add(root);
  observer.observe(root, EVERYTHING);
  for (const region of root.querySelectorAll(LIVE_REGIONS)) noteChange(region, false);
}

function searchWithin(outer: Element): void {
  const element = unshadowed(outer);
  if (element.childElementCount > 0)
    for (const region of element.querySelectorAll(LIVE_REGIONS)) noteChange(region, false);
  const inner = element.getElementsByTagName('*');
  const hosts = inner[MAX_CHANGED] ? [outer] : [outer, ...inner];
  for (const root of shadowRootsOf(hosts)) watchForAnnouncements(root);
}

function list(): Announcement[] {
  return [...followed].map(({ id, text, shown }) => ({ id, text, shown }));
}

function noteMutation({ type, target, addedNodes }: MutationRecord): void {
  const outer = isElement(target) ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
  if (outer) noteChange(outer, type === 'attributes');
  for (const node of addedNodes) if (isElement(node)) noteChange(node, true);
}

function noteChange(element: Element, deep: boolean): void {
  if (changed.get(element)) return;
  // Amid a flood of changes, only those in a live region are worth looking at.
  if (changed.size >= MAX_CHANGED && !unshadowed(element).closest(LIVE_REGIONS)) return;
  changed.set(element, deep);
  schedule();
}

function schedule(): void {
  if (scheduled) return;
  scheduled = true;
  void after(CHECK_MS).then(() => {
    scheduled = false;
    check();
  });
}

function check(): void {
  for (const [element, deep] of changed) {
    const dom = unshadowed(element);
    if (deep && dom.isConnected) searchWithin(element);
    const region = dom.isConnected && regionOf(element);
    if (region) triesLeft.set(region, TRIES);
  }
  changed.clear();
  dropOldest(triesLeft, MAX_KEPT);
  for (const { region, shown } of followed)
    if (shown && !unshadowed(region).checkVisibility()) triesLeft.set(region, 1);
  for (const [region, tries] of triesLeft) {
    if (read(region) || tries <= 1 || isEmpty(region)) triesLeft.delete(region);
    else triesLeft.set(region, tries - 1);
  }
  if (triesLeft.size > 0) schedule();
}

/** Notes what a region has begun and ceased to show, and says whether any of it is new. */
function read(region: Element): boolean {
  const blocks = unshadowed(region).isConnected ? visibleTexts(region) : [];
  const own = [...followed].filter((each) => each.region === region && each.shown);
  for (const each of own.filter((one) => !one.blocks.every((block) => blocks.includes(block)))) {
    each.shown = false;
    tell();
  }
  const old = (standing.get(region) ?? reportedAmong(blocks, region)).filter((block) => blocks.includes(block));
  standing.set(region, old);
  const known = [...old, ...own.flatMap((each) => (each.shown ? each.blocks : []))];
  const fresh = blocks.filter((block) => !known.includes(block));
  const text = fresh.join(' ');
  if (!/[\p{L}\p{N}]/u.test(text) || IN_PROGRESS.test(text)) return false;
  // A counter, or a text that arrives word by word, would otherwise crowd out all else.
  const shapeOf = (words: string) => words.replace(/\d+/g, '0');
  const replaced = own.filter(({ shown }) => !shown);
  const counted = replaced.find((each) => shapeOf(each.text) === shapeOf(text));
  // A status that is replaced while the page starts, such as "No messages", was only holding the place.
  const isStarting = reported.length === 0 && !unshadowed(region).matches('[role=alert], [aria-live=assertive]');
  for (const each of replaced)
    if (isStarting || (each === counted && each.counts) || text.startsWith(each.blocks.join(' ')))
      followed.delete(each);
  followed.add({ id: ++lastId, text: clip(text, MAX_TEXT), shown: true, region, blocks: fresh, counts: !!counted });
  dropOldest(followed, MAX_KEPT);
  tell();
  return true;
}

/** A banner is first noticed when it begins to fade out, and what a snapshot has shown of it is no news. */
function reportedAmong(blocks: string[], region: Element): string[] {
  if (blocks.length === 0) return [];
  const dom = unshadowed(region);
  const names: string[] = [];
  visit(reported, ({ element, name }) => name && dom.contains(element) && names.push(name));
  return blocks.filter((block) => names.some((name) => block.includes(name) || name.includes(block)));
}

function isEmpty(region: Element): boolean {
  const dom = unshadowed(region);
  return !dom.isConnected || childrenOf(region).length === 0;
}

function tell(): void {
  hasNews = true;
  wake?.();
}
