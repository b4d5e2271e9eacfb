import { CONTROLS } from '../../core/page/line.ts';
import { frameIdOf } from '../frames.ts';

export { CONTROLS };

const set = (words: string) => new Set(words.split(' '));

/** Roles whose name is their content, unless the page gives another. */
export const NAMED_BY_CONTENT = set(
  'button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem gridcell heading columnheader rowheader tooltip',
);
/** The roles of repeated items, whose text identifies the controls inside them. */
export const ITEMS = set('row listitem article');
/** The roles of landmarks and other containers. They get a line and a ref. */
export const CONTAINERS = set(
  'dialog alertdialog form search navigation main banner contentinfo complementary region table grid treegrid tree menu menubar tablist tabpanel toolbar radiogroup group list feed application iframe',
);
/** The roles that get a line in a report, but are not interactive. */
const READ_ONLY = set('heading img alert status progressbar meter columnheader rowheader tooltip cell');

const KNOWN = new Set([
  ...CONTROLS,
  ...ITEMS,
  ...CONTAINERS,
  ...READ_ONLY,
  ...set(
    'none presentation generic paragraph separator figure note log timer document rowgroup image term definition code',
  ),
]);
KNOWN.delete('clickable');

const BY_TAG = new Map(
  Object.entries({
    button: 'button',
    textarea: 'textbox',
    option: 'option',
    dialog: 'dialog',
    form: 'form',
    search: 'search',
    nav: 'navigation',
    main: 'main',
    aside: 'complementary',
    article: 'article',
    table: 'table',
    tr: 'row',
    ul: 'list',
    ol: 'list',
    menu: 'list',
    li: 'listitem',
    fieldset: 'group',
    img: 'img',
    progress: 'progressbar',
    meter: 'meter',
    output: 'status',
    iframe: 'iframe',
    frame: 'iframe',
    td: 'cell',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
  }),
);

const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: 'button',
    submit: 'button',
    reset: 'button',
    image: 'button',
    file: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
    hidden: '',
  }),
);

/** An element's ARIA role, or '' if it has none that matters to a report. */
export function roleOf(element: Element): string {
  const given = element
    .getAttribute('role')
    ?.toLowerCase()
    .split(/\s+/)
    .find((role) => KNOWN.has(role));
  const own = implicitRole(element);
  if (!given || own === 'iframe') return own;
  // As ARIA requires, an interactive element ignores a presentational role.
  if (given === 'none' || given === 'presentation') return CONTROLS.has(own) ? own : '';
  if (given === 'image') return 'img';
  return CONTROLS.has(given) || ITEMS.has(given) || CONTAINERS.has(given) || READ_ONLY.has(given)
    ? given
    : own === 'textbox'
      ? own
      : '';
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
      const role = BY_INPUT_TYPE.get(type) ?? 'textbox';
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
      return element.getAttribute('scope') === 'row' || element.parentElement?.querySelector(':scope > td:not(:empty)')
        ? 'rowheader'
        : 'columnheader';
    case 'td':
      return element.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'svg':
    case 'canvas':
    case 'video':
      return element.childElementCount === 0 || element.hasAttribute('aria-label') || tag !== 'svg' ? 'img' : '';
    default:
      return BY_TAG.get(tag) ?? '';
  }
}
