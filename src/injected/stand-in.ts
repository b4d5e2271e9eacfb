import { labelsOf } from './labels.ts';
import { isInputOrTextArea, parentOf } from './tree.ts';
import { type Visibility, visibilityOf } from './visibility.ts';

/** The most that a wrapper may measure and still be taken for a field's styled face. */
const MAX_WRAPPER_PX = 160;

/** What a person sees of a native field that the page has hidden and drawn its own way: a label, or a wrapper. */
export function standInFor(field: Element, visibility: Visibility = visibilityOf(field)): Element | undefined {
  if (!(isInputOrTextArea(field) || field instanceof HTMLSelectElement)) return undefined;
  if (field.type === 'hidden') return undefined;
  const picked = ['checkbox', 'radio', 'file'].includes(field.type);
  // A text field that is out of sight is a trap for robots, unless the page types into it, as editors do.
  if (
    !picked &&
    (!visibility.drawn || visibility.style.visibility !== 'visible' || field.getAttribute('aria-hidden') === 'true')
  )
    return undefined;
  const label = picked && labelsOf(field).find((label) => visibilityOf(label).visible);
  if (label) return label;
  if (!visibility.drawn) return undefined;
  for (
    let outer = parentOf(field), steps = 0;
    outer && outer !== document.body && steps < 3;
    outer = parentOf(outer), steps++
  ) {
    const { visible, box } = visibilityOf(outer);
    const { left, top, right, bottom } = visibility.box;
    const over = left <= box.right && right >= box.left - 2 && top <= box.bottom && bottom >= box.top - 2;
    if (visible)
      return (over && (field.tabIndex >= 0 || picked)) || (picked && box.bottom - box.top <= MAX_WRAPPER_PX)
        ? outer
        : undefined;
  }
  return undefined;
}
