import { tidy } from '../text.ts';
import { childrenOf, isElement, isText } from '../tree.ts';
import { readable, type Visibility, visibilityOf, visibilityWithin } from '../visibility.ts';

/** Only the start of a large element is read, since callers keep only a short text. */
const MAX_ELEMENTS = 500;

/** The text that a person can read in an element, or in the part of it that a range covers: one text for each block. */
export function visibleTexts(element: Element, range?: Range): string[] {
  const texts = [''];
  let left = MAX_ELEMENTS;
  // A range covers only nodes of its own tree, and those in a shadow root below it are covered with their host.
  const covers = (node: Node) =>
    !range || node.getRootNode() !== range.startContainer.getRootNode() || range.intersectsNode(node);
  const partOf = (text: Text) =>
    text.data.slice(
      text === range?.startContainer ? range.startOffset : 0,
      text === range?.endContainer ? range.endOffset : undefined,
    );
  const enter = (visibility: Visibility) => {
    if (!visibility.drawn || visibility.tag === 'textarea' || left-- <= 0) return;
    const apart = !/^(inline|contents)/.test(visibility.display) || visibility.tag === 'br';
    if (apart) texts.push('');
    for (const child of childrenOf(visibility.element).filter(covers)) {
      if (isElement(child) && left > 0) enter(visibilityWithin(child, visibility));
      else if (isText(child) && (!child.data.trim() || readable(visibility, child)))
        texts.push(`${texts.pop()}${partOf(child)}`);
    }
    if (apart) texts.push('');
  };
  enter(visibilityOf(element));
  return texts.map((text) => tidy(text.replace(/[\ue000-\uf8ff]/g, '')).toWellFormed()).filter(Boolean);
}
