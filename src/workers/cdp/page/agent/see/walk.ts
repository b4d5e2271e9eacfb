import { areasOf } from '../image-map.ts';
import { readable, type Sight, sightWithin } from '../sight.ts';
import { standInFor } from '../stand-in.ts';
import { childrenOf, holdsOnlyText, isElement, isText, shadowOf } from '../tree.ts';
import { holdsLikeItems } from './alike.ts';
import { Collector } from './collector.ts';
import { describe } from './describe.ts';
import { suspect } from './discovery.ts';
import { nameOf } from './names.ts';
import { CONTROLS, roleOf } from './roles.ts';
import { type Seen, seen } from './seen.ts';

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
  const out = new Collector();
  let texts = 0;

  function enter(element: Element, parent: Sight | undefined, outerCursor: string) {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return out.space();
    const sight = sightWithin(parent, element);
    const field = tag === 'input' || tag === 'select' || tag === 'textarea';
    const standIn = field && !sight.visible ? standInFor(element, sight) : undefined;
    if (!sight.drawn && !standIn && !includeHidden) return;

    const role = roleOf(element);
    const cursor = sight.drawn ? sight.style.cursor : '';
    const ownCursor = cursor === outerCursor ? '' : cursor;
    const shape = describe({ sight, role, standIn, cursor: ownCursor, includeHidden });
    // Plain inline content joins the text around it.
    const apart = shape !== undefined || (sight.display !== 'inline' && sight.display !== 'contents');
    const start = apart ? out.flush() : 0;
    const textsBefore = texts;
    if (!LEAVES.has(tag)) {
      const forEach = ownCursor === 'pointer' && !CONTROLS.has(role) && holdsLikeItems(element, false);
      enterContent(sight, role, forEach ? '' : cursor);
    }
    if (sight.drawn) suspect(sight, texts > textsBefore);
    if (apart) out.flush();
    if (shape) for (const node of shape(out.nodes.splice(start))) out.nodes.push(node);
    if (tag === 'img' && sight.visible && element.hasAttribute('usemap')) linksOver(sight, out);
  }

  function enterContent(sight: Sight, role: string, cursor: string) {
    const { element } = sight;
    if (holdsOnlyText(element)) {
      const data = element.textContent;
      if (data) meet(data, element, sight);
      else if (sight.visible && !CONTROLS.has(role)) out.generated(sight);
      return;
    }
    const root = shadowOf(element);
    if (root) onShadowRoot(root);
    for (const child of childrenOf(element)) {
      if (isElement(child)) enter(child, sight, cursor);
      else if (isText(child)) meet(child.data, child, sight);
    }
  }

  function meet(data: string, node: Text | Element, sight: Sight) {
    if (!/\S/.test(data)) return out.space();
    const shown = readable(sight, node);
    if (shown) texts++;
    if (shown || includeHidden) out.text(data, node, sight, !shown);
  }

  if (document.documentElement) enter(document.documentElement, undefined, '');
  out.flush();
  return out.nodes;
}

function linksOver({ element: image, inView }: Sight, out: Collector): void {
  out.flush();
  for (const area of areasOf(image))
    out.nodes.push({ ...seen(area, 'link', nameOf(area, 'link'), '', inView), control: true });
}
