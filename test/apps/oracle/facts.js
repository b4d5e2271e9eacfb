import { paintedTree } from './painted.js';
import { hasPhrase, normalize } from './words.js';

const FIELDS = /^(textbox|searchbox|combobox|spinbutton|slider|listbox|Date|DateTime|InputTime|ColorWell)$/;
const CONTROLS = /^(button|link|checkbox|radio|switch|option|tab|menuitem.*|treeitem|DisclosureTriangle)$/;
const BULLET = /^[•◦▪■▸▾]$/;
/** For each property of an accessibility node, the state that each of its values stands for. */
const STATES = {
  checked: { true: 'checked', mixed: 'checked=mixed' },
  pressed: { true: 'pressed' },
  selected: { true: 'selected' },
  expanded: { true: 'expanded', false: 'collapsed' },
  disabled: { true: 'disabled' },
  required: { true: 'required' },
  invalid: { true: 'invalid' },
};

/**
 * What Chrome says a person can learn from a page, in the page's order, and what was set aside. A fact has a `kind`:
 * `text`, `icon`, `name`, `tooltip`, `value` or `state`.
 */
export function factsOf({ snapshot, accessibility }) {
  const exposed = new Map(accessibility.filter(({ ignored }) => !ignored).map((ax) => [ax.backendDOMNodeId, ax]));
  const facts = [];
  const excluded = [];
  const add = (node, kind, text, more) => facts[facts.push({ kind, text, where: whereIs(node), ...more }) - 1];
  const exclude = (node, reason, text) => excluded.push({ reason, text, where: whereIs(node) });

  /** `control` is the nearest control around the node, with the words that it is already known to have. */
  function visit(node, outer) {
    const ax = exposed.get(node.id);
    const role = ax?.role?.value ?? '';
    // A transparent input over a styled element is seen as that element.
    const visible = node.visible || (node.tag === 'input' && node.area && node.parent.visible && isTicked(role));
    const control = CONTROLS.test(role) && visible ? { painted: paintedIn(node), said: [], ax } : outer;
    if (visible && !node.tag.startsWith('#') && !node.pseudo) {
      addLabels(node, ax, control);
      if (ax) addStates(node, ax);
      if (node.tag === 'iframe' && node.frame === undefined) exclude(node, 'frame of another process', '');
    }
    for (const run of node.runs) addText(node, run, control);
    const first = facts.length;
    for (const child of node.children) visit(child, control);
    if (control === outer) return;
    for (const fact of facts.slice(first).filter(({ kind }) => kind === 'text'))
      fact.partOf ??= control.said.find((label) => hasPhrase(label.text, fact.text));
  }

  function addText(node, { text: whole, boxes, visible }, control) {
    if (boxes.length === 0) return;
    if (visible && /\p{Co}/u.test(whole)) exclude(node, 'icon glyph', whole);
    const lines = node.style['white-space-collapse'] === 'collapse' ? [whole] : whole.split('\n');
    for (const text of lines.map(normalize).filter(Boolean)) {
      if (!visible) {
        const names = control && sourceOf(control.ax) === 'contents' && hasPhrase(nameOf(control.ax), text);
        if (names) addLabel(node, control.painted ? 'name' : 'icon', text, control);
        else exclude(node, 'text that cannot be seen', text);
      } else if (node.pseudo === 'marker' && BULLET.test(text)) exclude(node, 'list bullet', text);
      else add(node, 'text', text, { first: boxes[0], last: boxes.at(-1) });
    }
  }

  function addLabels(node, ax, control) {
    const { title, alt, placeholder, 'aria-label': ariaLabel } = node.attributes;
    const [painted, source, isField] = [paintedIn(node), sourceOf(ax), FIELDS.test(ax?.role?.value)];
    const given = ['contents', 'title', undefined].includes(source) ? '' : nameOf(ax);
    // An icon that is hidden from screen readers is not in the tree, but a person still sees it.
    const label = given || (painted ? '' : normalize(ariaLabel || alt || ''));
    const kind = painted || isField || /^(input|iframe)$/.test(node.tag) ? 'name' : 'icon';
    if (source === 'relatedElement' && node.tag !== 'svg' && label) add(node, 'name', label, { borrowed: true });
    else if (label && (label === painted || (ax?.role?.value === 'generic' && hasPhrase(painted, label))))
      exclude(node, 'repeated label', label);
    else if (label) addLabel(node, kind, label, control);

    const prompt = normalize(placeholder ?? '');
    if (isField && prompt && prompt !== label && !ax.value?.value) add(node, 'text', prompt);

    const tip = normalize(title ?? node.children.find(({ tag }) => tag === 'title')?.children[0]?.data ?? '');
    if (!tip || node.tag === 'html') return;
    const worded = painted || label || (source === 'contents' && nameOf(ax));
    if (!worded) addLabel(node, kind, tip, control);
    else if (hasPhrase(worded, tip) || hasPhrase(label, tip)) exclude(node, 'repeated label', tip);
    else if (!facts.some((fact) => fact.kind === 'tooltip' && fact.text === tip)) add(node, 'tooltip', tip);
  }

  function addLabel(node, kind, text, control) {
    const known = control ? [control.painted, ...control.said.map((label) => label.text)] : [];
    if (known.some((words) => hasPhrase(words, text)) || isSaidOutside(node, text))
      return exclude(node, 'repeated label', text);
    const fact = add(node, kind, text, { inControl: Boolean(control) });
    control?.said.push(fact);
  }

  function addStates(node, ax) {
    const of = nameOf(ax) || normalize(node.attributes.title ?? '');
    for (const { name, value } of ax.properties ?? []) {
      const state = STATES[name]?.[value.value];
      if (state === 'collapsed' && node.tag === 'select') exclude(node, 'closed native list', of);
      else if (state && !isSaidOutside(node, `${of} ${state}`)) add(node, 'state', state, { of });
    }
    const value = normalize(String(ax.value?.value ?? ''));
    // An editor's value is its painted text, which is counted as such.
    if (!value || (paintedIn(node) && typeof ax.value.value === 'string')) return;
    if (node.attributes.type === 'password') exclude(node, 'password', '');
    else add(node, 'value', value, { of });
  }

  visit(paintedTree(snapshot));
  // An avatar or an icon beside its own words, outside any control, says nothing more than they do.
  const repeats = facts.filter(
    ({ kind, text, inControl }, at) =>
      kind === 'icon' &&
      !inControl &&
      [facts[at - 1], facts[at + 1]].some((other) => other?.kind === 'text' && other.text === text),
  );
  excluded.push(...repeats.map(({ text, where }) => ({ reason: 'repeated label', text, where })));
  return { facts: withNeighbours(facts.filter((fact) => !repeats.includes(fact))), excluded };
}

const isTicked = (role) => /^(checkbox|radio|switch)$/.test(role);
const nameOf = (ax) => normalize(ax?.name?.value ?? '');

/** Notes what an element says, and tells whether a wordless element around it has said the same: they are one icon. */
function isSaidOutside(node, words) {
  node.says = [...(node.says ?? []), words];
  for (let outer = node.parent; outer && !paintedIn(outer); outer = outer.parent)
    if (outer.says?.includes(words)) return true;
  return false;
}

/** Where Chrome took a name from: `contents`, `title`, `relatedElement`, or another attribute. */
function sourceOf(ax) {
  const source = ax?.name?.sources?.find(({ value, superseded }) => value?.value && !superseded);
  return source?.attribute === 'title' ? 'title' : source?.type;
}

/** All the text that is painted in an element. */
function paintedIn(node) {
  const gather = (each) => {
    const own = each.runs.map(({ text, visible }) => (visible ? text : ' ')).join('');
    each.words ??= own + (each.frame === undefined ? each.children.map(gather).join('') : '');
    return each.tag === '#text' || each.style?.display === 'inline' ? each.words : ` ${each.words} `;
  };
  node.painted ??= normalize(gather(node));
  return node.painted;
}

/** Tells each fact what stands beside it, by which it is recognized inside a longer string. */
function withNeighbours(facts) {
  const words = facts.filter(({ kind, borrowed }) => /text|icon|name/.test(kind) && !borrowed);
  for (const fact of words) Object.assign(fact, { before: [], after: [] });
  for (const sequence of [words, words.filter(({ kind }) => kind === 'text')])
    sequence.slice(1).forEach((fact, index) => {
      const previous = sequence[index];
      const touches = areTouching(previous.last, fact.first);
      fact.before.push({ text: previous.text, touches });
      previous.after.push({ text: fact.text, touches });
    });
  return facts;
}

function areTouching(left, right) {
  return Boolean(left && right) && Math.abs(left[0][1] - right[0][0]) < 2 && left[1][0] < right[1][1];
}

/** A short selector, for whoever reads a miss. */
function whereIs(node) {
  const steps = [];
  for (let each = node; each && steps.length < 3; each = each.parent) {
    const { id, class: classes = '' } = each.attributes;
    const marks = id ? `#${id}` : classes.split(/\s+/, 3).map((name) => name && `.${name}`);
    if (!each.tag.startsWith('#')) steps.unshift([each.tag, marks].flat().join(''));
  }
  return steps.join(' > ');
}
