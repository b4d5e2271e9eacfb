import type { Mark } from '../core/page/marks.ts';
import { hueOf } from './colour-name.ts';
import { groupsOf } from './lookup.ts';
import type { Visibility } from './visibility.ts';

export type { Mark };

const BY_TAG = groupsOf<Mark>({ del: 'del s strike', ins: 'ins', mark: 'mark', sup: 'sup', sub: 'sub' });
const BY_ROLE = groupsOf<Mark>({
  del: 'deletion',
  ins: 'insertion',
  mark: 'mark',
  sup: 'superscript',
  sub: 'subscript',
});

/** How an element's tag, role or style changes what its text means. */
export function markOf(visibility: Visibility): Mark | undefined {
  const { element, tag, style, display } = visibility;
  if (style.textDecorationLine.includes('line-through')) return 'del';
  const given = BY_TAG.get(tag);
  if (given || !(tag === 'span' || tag === 'small' || display === 'inline')) return given;
  const byRole = BY_ROLE.get(element.getAttribute('role') ?? '');
  if (byRole) return byRole;
  const { verticalAlign } = style;
  // Icons and badges are often aligned in the same ways, but only raised or lowered text is also made smaller.
  if (verticalAlign === 'sub') return isSmaller(visibility) ? 'sub' : undefined;
  if (verticalAlign === 'super' || isRaisedNumber(visibility, verticalAlign)) return 'sup';
  return tag === 'span' && display === 'inline' && isHighlighted(visibility) ? 'mark' : undefined;
}

/** Shops raise the cents of a price in many ways other than `vertical-align: super`. */
function isRaisedNumber(visibility: Visibility, align: string): boolean {
  const { element, style } = visibility;
  const raised = /top$|^[1-9]|^0\./.test(align) || (style.position === 'relative' && style.top.startsWith('-'));
  return raised && /^\s*\d{1,3}\s*$/.test(element.textContent) && isSmaller(visibility);
}

function isSmaller({ element, style, parent }: Visibility): boolean {
  const beside = [parent?.style, element.previousElementSibling && getComputedStyle(element.previousElementSibling)];
  return beside.some((other) => other && Number.parseFloat(style.fontSize) < Number.parseFloat(other.fontSize));
}

/** A highlight colours part of a line. A badge has a colour too, but also has padding. */
function isHighlighted({ element, style }: Visibility): boolean {
  const { backgroundColor } = style;
  if (backgroundColor === 'rgba(0, 0, 0, 0)' || !(element.previousSibling || element.nextSibling)) return false;
  return style.paddingLeft === '0px' && hueOf(backgroundColor) !== '';
}
