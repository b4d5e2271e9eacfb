import { areasOf } from '../image-map.ts';
import { standInFor } from '../stand-in.ts';
import { childrenOf, holdsOnlyText, isElement, isText, shadowOf } from '../tree.ts';
import { plainlyReadable, readable, type Visibility, visibilityWithin } from '../visibility.ts';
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

const WORDED = /\S/;

interface Options {
  includeHidden: boolean;
  onShadowRoot(root: ShadowRoot): void;
}

/** Everything in the document that a person can see, in the order in which it is drawn. */
export function walk({ includeHidden, onShadowRoot }: Options): Seen[] {
  const out = new Collector();

  function enter(element: Element, parent: Visibility | undefined, outerCursor: string) {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return out.space();
    const sight = visibilityWithin(parent, element);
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
    const only = !LEAVES.has(tag) && holdsOnlyText(element) ? element.textContent : undefined;
    if (sight.drawn) suspect(sight, only);
    if (only === '') {
      if (sight.visible && !CONTROLS.has(role)) out.generated(sight);
    } else if (only && WORDED.test(only) && plainlyReadable(sight)) out.text(only, element, sight, false);
    else if (!LEAVES.has(tag)) {
      const forEach = ownCursor === 'pointer' && !CONTROLS.has(role) && holdsLikeItems(element, false);
      enterChildren(sight, forEach ? '' : cursor);
    }
    if (apart) out.flush();
    if (shape) for (const node of shape(out.nodes.splice(start))) out.nodes.push(node);
    if (tag === 'img' && sight.visible && element.hasAttribute('usemap')) linksOver(sight, out);
  }

  function enterChildren(sight: Visibility, cursor: string) {
    const root = shadowOf(sight.element);
    if (root) onShadowRoot(root);
    for (const child of childrenOf(sight.element)) {
      if (isElement(child)) enter(child, sight, cursor);
      else if (isText(child)) meet(child, sight);
    }
  }

  function meet(text: Text, sight: Visibility) {
    const { data } = text;
    if (!WORDED.test(data)) return out.space();
    const shown = readable(sight, text);
    if (shown || includeHidden) out.text(data, text, sight, !shown);
  }

  if (document.documentElement) enter(document.documentElement, undefined, '');
  out.flush();
  return out.nodes;
}

function linksOver({ element: image, inView }: Visibility, out: Collector): void {
  out.flush();
  for (const area of areasOf(image))
    out.nodes.push({ ...seen(area, 'link', nameOf(area, 'link'), '', inView), control: true });
}
