import { CONTROLS } from '../../core/page/line.ts';
import { frameIdOf } from '../frames.ts';
import { groupsOf, setOf } from '../lookup.ts';

export { CONTROLS };

/** Roles whose name is their content, unless the page gives another. */
export const NAMED_BY_CONTENT = setOf(
  'button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem gridcell heading columnheader rowheader tooltip',
);
/** The roles of repeated items, whose text identifies the controls inside them. */
export const ITEMS = setOf('row listitem article');
/** The roles of landmarks and other containers. They get a line and a ref. */
export const CONTAINERS = setOf(
  'dialog alertdialog form search navigation main banner contentinfo complementary region table grid treegrid tree menu menubar tablist tabpanel toolbar radiogroup group list feed application iframe',
);
/** The roles that get a line in a report, but are not interactive. */
const READ_ONLY = setOf('heading img alert status progressbar meter columnheader rowheader tooltip cell');

const REPORTED = new Set([...CONTROLS, ...ITEMS, ...CONTAINERS, ...READ_ONLY].filter((role) => role !== 'clickable'));
/** The other roles that a page may give. They get no line, but still replace the role of the element's tag. */
const UNREPORTED = setOf(
  'none presentation generic paragraph separator figure note log timer document rowgroup image term definition code',
);

/** The tags whose role has the same name. */
const SAME_AS_TAG = setOf('button option dialog form search main article table img meter');
const BY_TAG = groupsOf({
  textbox: 'textarea',
  navigation: 'nav',
  complementary: 'aside',
  row: 'tr',
  list: 'ul ol menu',
  listitem: 'li',
  group: 'fieldset',
  progressbar: 'progress',
  status: 'output',
  iframe: 'iframe frame',
  heading: 'h1 h2 h3 h4 h5 h6',
});

const BY_INPUT_TYPE = groupsOf({
  button: 'button submit reset image file',
  checkbox: 'checkbox',
  radio: 'radio',
  slider: 'range',
  spinbutton: 'number',
  searchbox: 'search',
});

/** An element's ARIA role, or '' if it has none that matters to a report. */
export function roleOf(element: Element): string {
  const listed = element.getAttribute('role')?.toLowerCase().split(/\s+/);
  const given = listed?.find((role) => REPORTED.has(role) || UNREPORTED.has(role));
  const own = implicitRole(element);
  if (!given || own === 'iframe') return own;
  // As ARIA requires, an interactive element ignores a presentational role.
  if (given === 'none' || given === 'presentation') return CONTROLS.has(own) ? own : '';
  if (given === 'image') return 'img';
  if (REPORTED.has(given)) return given;
  return own === 'textbox' ? own : '';
}

export function isEditor(element: Element): element is HTMLElement {
  if (!(element instanceof HTMLElement)) return false;
  if ('editContext' in element && element.editContext) return true;
  const isBody = element instanceof HTMLBodyElement;
  if (!(isBody || element.hasAttribute('contenteditable'))) return false;
  return element.isContentEditable && (isBody || !element.parentElement?.isContentEditable);
}

function implicitRole(element: Element): string {
  if (isEditor(element)) return 'textbox';
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      const role = type === 'hidden' ? '' : (BY_INPUT_TYPE.get(type) ?? 'textbox');
      return list && ['text', 'search', 'email', 'url', 'tel', 'number'].includes(type) ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'object':
    case 'embed':
      return frameIdOf(element) ? 'iframe' : '';
    case 'summary':
      return element.parentElement?.localName === 'details' ? 'button' : '';
    case 'section':
      return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') ? 'region' : '';
    case 'header':
    case 'footer':
      if (element.parentElement?.closest('article, aside, main, nav, section, dialog')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'th':
      if (element.getAttribute('scope') === 'row') return 'rowheader';
      if (element.matches('[scope=col], thead > tr > *')) return 'columnheader';
      return element.parentElement?.querySelector(':scope > td:not(:empty)') ? 'rowheader' : 'columnheader';
    case 'td':
      return element.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'svg':
    case 'canvas':
    case 'video':
      return element.childElementCount === 0 || element.hasAttribute('aria-label') || tag !== 'svg' ? 'img' : '';
    default:
      return SAME_AS_TAG.has(tag) ? tag : (BY_TAG.get(tag) ?? '');
  }
}
