import { labelsOf } from './labels.ts';
import { isInputOrTextArea, wrappersOf } from './tree.ts';
import { isVisible, type Visibility, visibilityOf } from './visibility.ts';

/** A wrapper that is taller than this is not taken for a field's stand-in. */
const MAX_WRAPPER_PX = 160;

/** Pages often hide a native field and draw a styled one. This finds that stand-in: a label, or a wrapper. */
export function standInFor(field: Element, visibility: Visibility = visibilityOf(field)): Element | undefined {
  if (editContextOf(field)) return surfaceOfEditor(field, visibility);
  if (!(isInputOrTextArea(field) || field instanceof HTMLSelectElement)) return undefined;
  if (field.type === 'hidden') return undefined;
  const picked = ['checkbox', 'radio', 'file'].includes(field.type);
  const { drawn, style } = visibility;
  // A hidden text field is a honeypot for bots, unless it is still rendered to take keys, as in code editors.
  const takesKeys = drawn && style.visibility === 'visible' && field.getAttribute('aria-hidden') !== 'true';
  const label = picked ? labelsOf(field).find(isVisible) : undefined;
  if (label || !(picked ? drawn : takesKeys)) return label;
  for (const wrapper of wrappersOf(field, 3)) {
    const { visible, box } = visibilityOf(wrapper);
    if (!visible) continue;
    const { left, top, right, bottom } = visibility.box;
    const over = left <= box.right && right >= box.left - 2 && top <= box.bottom && bottom >= box.top - 2;
    const standsIn = picked ? over || box.bottom - box.top <= MAX_WRAPPER_PX : over && field.tabIndex >= 0;
    return standsIn ? wrapper : undefined;
  }
  return undefined;
}

/** The `EditContext` that takes an element's typing. Such an editor draws its text itself, often in other elements. */
export function editContextOf(element: Element): { text: string } | undefined {
  return (element as { editContext?: { text: string } | null }).editContext ?? undefined;
}

function surfaceOfEditor(host: Element, { drawn, painted }: Visibility): Element | undefined {
  return drawn && painted ? wrappersOf(host, 3).find(isVisible) : undefined;
}
