import { isPassword } from '../passwords.ts';
import { editContextOf } from '../stand-in.ts';
import { isInputOrTextArea } from '../tree.ts';
import { isVisible } from '../visibility.ts';
import { absorbContent, withoutName } from './absorb.ts';
import { anyShown, type ElementInfo, node } from './element-node.ts';
import { withIcon } from './icons.ts';
import { restOfValue } from './long-value.ts';
import { nameOf } from './names.ts';
import { isEditor, NAMED_BY_CONTENT } from './roles.ts';
import { type SnapshotNode, some, textOf } from './snapshot-node.ts';
import { laterOptions } from './states.ts';

const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);

/** Builds the nodes of an element that has the role of a control. */
export function control(info: ElementInfo, content: SnapshotNode[]): SnapshotNode[] {
  const { visibility, role, standIn, includeHidden } = info;
  const { element, visible } = visibility;
  // A link around a floated image has an empty box, but counts as visible because its content is.
  const shown = visible || standIn || anyShown(content) || [...element.children].some(isVisible);
  if (!shown && !includeHidden) return content;
  // This is typically an image link that duplicates a title's link, and is hidden from screen readers for that reason.
  const isPicture = ({ role }: SnapshotNode) => role === 'img';
  if (content.every(isPicture) && element.matches('[aria-hidden=true][tabindex="-1"]') && !standIn) return [];

  const name = NAMED_BY_CONTENT.has(role) ? nameBesideText(nameOf(element, role), content) : nameOf(element, role);
  const surface = standIn || !shown || visible ? info : { ...info, standIn: element };
  const holdsControls = some(content, ({ control }) => control);
  if (isEditor(element)) {
    const text = editorText(element, standIn);
    const children = holdsControls ? content : [...restOfValue(visibility, text), ...content.filter(isPicture)];
    return [node(surface, role, name, children, text)];
  }
  const isField = FIELDS.has(role) && !holdsControls;
  const inner = role === 'gridcell' && !name ? withIcon(visibility, content, false) : content;
  const own = isField ? node(surface, role, name, [], textOf(content).join(' ')) : node(surface, role, name, inner);
  if (isField && shown && isInputOrTextArea(element) && !isPassword(element))
    own.children = restOfValue(visibility, element.value);
  own.item = role === 'treeitem' && holdsControls;
  own.extra = role === 'combobox' || role === 'listbox' ? laterOptions(element) : undefined;
  return [absorbContent(own)];
}

/** The accessible name, unless that is missing or says the visible text twice, once for screen readers. */
function nameBesideText(name: string, content: SnapshotNode[]): string {
  if (name && name === content[0]?.name) return name;
  const text = textOf(content).join(' ');
  return !name || name === `${text} ${text}` || name === text + text ? text : name;
}

function editorText(editor: HTMLElement, standIn: Element | undefined): string {
  const drawn = editor.innerText.replace(/^\s*\n/, '').trimEnd();
  const held = editContextOf(editor)?.text;
  if (!held || (drawn && !standIn)) return drawn;
  // Some editors give their `EditContext` only the caret's line. That would pass for all the text, which is drawn beside.
  const letters = (text: string) => text.replace(/\P{L}+/gu, '');
  const [part, beside] = [letters(held), letters(standIn instanceof HTMLElement ? standIn.innerText : '')];
  return beside.includes(part) && beside.replaceAll(part, '') !== '' ? '' : held;
}

/** A label's text is its field's name, so it gets no line of its own if the field has one. */
export function label({ control: field }: HTMLLabelElement, content: SnapshotNode[]): SnapshotNode[] {
  const reported = field && (some(content, ({ element }) => element === field) || isVisible(field));
  return reported ? withoutName(nameOf(field, ''), content) : content;
}
