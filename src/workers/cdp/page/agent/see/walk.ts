import { areasOf } from '../image-map.ts';
import { readable, type Sight, sightWithin } from '../sight.ts';
import { standInFor } from '../stand-in.ts';
import { childrenOf, isElement, isText, shadowOf } from '../tree.ts';
import { holdsLikeItems } from './alike.ts';
import { Collector } from './collector.ts';
import { describe } from './describe.ts';
import { suspect } from './discovery.ts';
import { nameOf } from './names.ts';
import { CONTROLS, roleOf } from './roles.ts';
import type { Seen } from './seen.ts';

const SKIPPED = new Set([
  'script',
  'style',
  'template',
  'noscript',
  'head',
  'meta',
  'link',
  'title',
  'desc',
  'defs',
  'datalist',
]);
/** What lies inside these is their value, or stands in for them where they cannot be shown. */
const LEAVES = new Set([
  'input',
  'select',
  'textarea',
  'img',
  'iframe',
  'frame',
  'video',
  'audio',
  'progress',
  'meter',
  'object',
]);

interface Options {
  includeHidden: boolean;
  onShadowRoot(root: ShadowRoot): void;
}

/** Everything in the document that a person can see, in the order in which it is drawn. */
export function walk({ includeHidden, onShadowRoot }: Options): Seen[] {
  const slots = new Map<Element, number>();

  function enter(element: Element, parent: Sight | undefined, out: Collector, outerCursor: string) {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return out.space();
    const sight = sightWithin(parent, element);
    const field = tag === 'input' || tag === 'select' || tag === 'textarea';
    const standIn = field && !sight.visible && standInFor(element, sight);
    if (!sight.drawn && !standIn && !includeHidden) return;

    const role = roleOf(element);
    const cursor = sight.drawn ? sight.style.cursor : '';
    const inline = sight.display === 'inline' || sight.display === 'contents';
    const shape = describe({
      sight,
      role,
      standIn: standIn || undefined,
      cursor: cursor === outerCursor ? '' : cursor,
      includeHidden,
    });
    // Plain inline content joins the text around it.
    const inner = shape || !inline ? new Collector(slots) : out;
    if (sight.drawn) suspect(sight);
    const root = shadowOf(element);
    if (root) onShadowRoot(root);

    const forEach =
      cursor === 'pointer' && cursor !== outerCursor && !CONTROLS.has(role) && holdsLikeItems(element, false);
    if (sight.visible && !element.firstChild && !root && !LEAVES.has(tag) && !CONTROLS.has(role))
      inner.generated(sight);
    for (const child of LEAVES.has(tag) ? [] : childrenOf(element)) {
      if (isElement(child)) enter(child, sight, inner, forEach ? '' : cursor);
      else if (!isText(child)) continue;
      else if (!/\S/.test(child.data)) inner.space();
      else if (readable(sight, child)) inner.text(child, sight, false);
      else if (includeHidden) inner.text(child, sight, true);
    }
    if (inner !== out) out.add(shape ? shape(inner.flush()) : inner.flush());
    if (tag === 'img' && sight.visible && element.hasAttribute('usemap')) out.add(linksOver(sight));
  }

  const all = new Collector(slots);
  if (document.documentElement) enter(document.documentElement, undefined, all, '');
  return all.flush();
}

function linksOver({ element: image, inView }: Sight): Seen[] {
  const link = { role: 'link', states: '', inView, slot: 0, control: true, id: 0 };
  return areasOf(image).map((element) => ({ ...link, element, name: nameOf(element, 'link'), children: [] }));
}
