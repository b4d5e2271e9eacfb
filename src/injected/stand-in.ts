import { labelsOf } from './labels.ts';
import { isInputOrTextArea, parentOf } from './tree.ts';
import { type Visibility, visibilityOf } from './visibility.ts';

/** A wrapper that is taller than this is not taken for a field's stand-in. */
const MAX_WRAPPER_PX = 160;

/** Pages often hide a native field and draw a styled one. This finds that stand-in: a label, or a wrapper. */
export function standInFor(field: Element, visibility: Visibility = visibilityOf(field)): Element | undefined {
  if (!(isInputOrTextArea(field) || field instanceof HTMLSelectElement)) return undefined;
  if (field.type === 'hidden') return undefined;
  const picked = ['checkbox', 'radio', 'file'].includes(field.type);
  // A hidden text field is a honeypot for bots, unless it is still rendered to take keys, as in code editors.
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
