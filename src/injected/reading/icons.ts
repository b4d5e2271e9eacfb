import { type Content, type Part, partsIn, rawText } from '../../core/page/content.ts';
import { clip } from '../../core/text.ts';
import { hintsOf, iconKindOf } from '../snapshot/icons.ts';
import { hasWords } from '../text.ts';
import { iconWords, tooltipsOf } from '../tooltips.ts';
import type { Visibility } from '../visibility.ts';
import { oneLine } from './leaves.ts';

const MAX_WORDS = 200;
/** Content of more than this many parts is not a symbol, whatever its text. */
const MAX_SYMBOL_PARTS = 3;

/**
 * Adds what an element says besides its text: an icon's words, a symbol's tooltip or an abbreviation's meaning. The
 * tooltips of other words are left out. In a table's cell, an icon with no words gives a hint of how it looks.
 */
export function withExplanation(visibility: Visibility, kids: Content[], inCell: boolean): Content[] {
  const { element, tag, visible } = visibility;
  if (!visible) return kids;
  const words = clip(
    tooltipsOf(element).length > 0 ? iconWords(element) || (tooltipsOf(element)[0] ?? '') : '',
    MAX_WORDS,
  );
  if (!words) return inCell && kids.every(isBlank) ? withHint(visibility, kids) : kids;
  if (kids.every(isWordless)) return [{ kind: 'icon', kids: [words] }];
  if (kids.length > MAX_SYMBOL_PARTS || !kids.every(isOnlyText)) return kids;
  const text = oneLine(rawText(kids));
  // A number's tooltip is often only the same number in full, unless it is a badge that can be clicked.
  const symbol = !hasWords(text) && (tag === 'a' || tag === 'button' || !/\p{N}/u.test(text));
  const explains = tag === 'abbr' || tag === 'acronym' || symbol;
  return explains && words !== text ? [...kids, ` (${words})`] : kids;
}

/**
 * Removes the icons that add nothing to the text beside them: those with the same words, and those with only a hint. A
 * picture that is larger keeps its address.
 */
export function withoutRepeats(kids: Content[]): Content[] {
  if (kids.every((kid) => typeof kid === 'string')) return kids;
  const pictures = [...partsIn(kids, 'icon'), ...partsIn(kids, 'image')];
  if (pictures.length === 0) return kids;
  const text = comparable(without(kids, new Set(pictures)));
  if (!text) return kids;
  const repeats = pictures.filter((part) => part.hint || comparable(part.kids) === text);
  for (const part of repeats) part.kids = [];
  return without(kids, new Set(repeats.filter(({ kind }) => kind === 'icon')));
}

/** A link that shows only icons has their words as its text. */
export function linkContent({ element, visible }: Visibility, kids: Content[]): Content[] {
  const icons = partsIn(kids, 'icon').filter(({ value }) => !value);
  if (!visible || !without(kids, new Set(icons)).every(isBlank)) return kids;
  // Words that nobody can read, such as white ones on white, do not make an icon.
  if (icons.length === 0 && /[\p{L}\p{N}]/u.test(element.textContent) && !element.querySelector('svg, img, i'))
    return kids;
  const words = icons.map((icon) => (icon.hint ? `icon: ${rawText(icon.kids)}` : rawText(icon.kids)));
  return [words.join(' ') || 'link'];
}

function withHint(visibility: Visibility, kids: Content[]): Content[] {
  const kind = iconKindOf(visibility);
  const hints = kind && hintsOf(visibility, kind).replace(/^icon=|"/g, '');
  return hints ? [{ kind: 'icon', kids: [hints], hint: true }] : kids;
}

function without(contents: Content[], parts: Set<Part>): Content[] {
  return contents.flatMap((content): Content[] => {
    if (typeof content === 'string') return [content];
    return parts.has(content) ? [] : [{ ...content, kids: without(content.kids, parts) }];
  });
}

function comparable(contents: Content[]): string {
  return oneLine(rawText(contents)).toLowerCase();
}

function isBlank(content: Content): boolean {
  return typeof content === 'string' ? !content.trim() : isWrapper(content) && content.kids.every(isBlank);
}

function isWordless(content: Content): boolean {
  if (typeof content === 'string') return !content.trim();
  if (content.kind === 'icon') return content.hint === true || content.kids.length === 0;
  return isWrapper(content) && content.kids.every(isWordless);
}

function isOnlyText(content: Content): boolean {
  return (
    typeof content === 'string' || (/^(block|strip|strong|em)$/.test(content.kind) && content.kids.every(isOnlyText))
  );
}

function isWrapper({ kind }: Part): boolean {
  return /^(block|strip|strong|em|verbatim)$/.test(kind);
}
