import { CONTROLS, type Line, MODAL } from '../page/line.ts';
import { Outline } from './outline.ts';
import { type Container, type Description, parseDescription } from './parse.ts';
import { type Surrounding, Surroundings } from './surroundings.ts';
import { comparable, hasWords, similarity, undecorated } from './words.ts';

/** What the step that names an element can use. */
export interface Purpose {
  /** The roles that it works on. If one of them matches, no other control does. */
  roles?: string[];
  /** It changes nothing, so a few words from the middle of a paragraph may name that paragraph. */
  onlyLooks?: boolean;
}

export interface Matches {
  /** The indexes of the lines that match equally well. More than one means that the description is ambiguous. */
  indexes: number[];
  /** The description gave only a part of their names. */
  partial: boolean;
}

/** How well some words match a text. Lower is better. */
const [EXACT, DECORATED, PARTIAL] = [0, 1, 2];

/** The roles that ARIA counts as kinds of another. */
const GENERAL_ROLES = new Map([
  ['searchbox', 'textbox'],
  ['alertdialog', 'dialog'],
  ['menuitemcheckbox', 'menuitem'],
  ['menuitemradio', 'menuitem'],
  ['switch', 'checkbox'],
  ['grid', 'table'],
]);
const MIN_SIMILARITY = 0.35;

interface Candidate {
  index: number;
  fit: number;
}

/** Finds the lines that a description such as `link "Edit" in "Order 17"` names. It never picks one of several. */
export function matchDescription(lines: Line[], text: string, purpose: Purpose = {}): Matches {
  const outline = new Outline(lines);
  for (const description of parseDescription(text)) {
    const named = lines.flatMap((_, index) => candidateAt(outline, index, description, purpose) ?? []);
    const placed = description.within.reduce((all, container) => lyingIn(outline, all, container), named);
    const best = bestOf(outline, notCovered(outline, placed), description, purpose);
    if (best.length > 0) return { indexes: best.map(({ index }) => index), partial: best[0]?.fit === PARTIAL };
  }
  return { indexes: [], partial: false };
}

/** The indexes of the lines that are most like a description that matches none, best first. */
export function nearestTo(lines: Line[], text: string): number[] {
  const outline = new Outline(lines);
  const [{ role, name = '', within = [] } = {}] = parseDescription(text);
  const place = within.map(({ words = '' }) => words).join(' ');
  const scored = lines.flatMap((line, index) => {
    const own = outline.label(index);
    const alike = name && own ? Math.max(similarity(name, own.slice(0, 100)), hasWords(own, name) ? 0.6 : 0) : 0;
    const sameRole = hasRole(outline, index, role ?? name);
    if (alike < MIN_SIMILARITY && !sameRole) return [];
    const row = place ? outline.ancestors(index).find((outer) => outline.isItem(outer)) : undefined;
    const rowWords = row === undefined ? '' : outline.texts(outline.subtree(row).slice(0, 12)).join(' ');
    const near = hasWords(rowWords, place) ? 1 : rowWords ? similarity(place, rowWords) / 4 : 0;
    return [{ index, score: alike + near + (sameRole ? 0.2 : 0) + (CONTROLS.has(line.role) ? 0.1 : 0) }];
  });
  return scored.sort((a, b) => b.score - a.score).map(({ index }) => index);
}

function candidateAt(outline: Outline, index: number, description: Description, { onlyLooks }: Purpose) {
  const { role, name, states } = description;
  if (role && !hasRole(outline, index, role)) return undefined;
  const hasState = (state: string) =>
    state === outline.role(index) || ` ${comparable(outline.lines[index]?.states ?? '')} `.includes(` ${state} `);
  if (!states.every(hasState)) return undefined;
  if (name === undefined) return { index, fit: EXACT };
  // A row or a form often has no name, and is known by what it holds.
  const byContent = role && name && !outline.label(index);
  const content = () => outline.subtree(index, (inner) => outline.role(inner) === outline.role(index)).slice(1);
  const fit = byContent ? fitAmong(outline.texts(content()), name) : fitOf(outline.label(index), name);
  if (fit === undefined) return undefined;
  // A sentence that mentions "save" is not the button that the caller is waiting for.
  const isOperable = (each: number) => CONTROLS.has(outline.role(each)) || outline.isItem(each);
  const isProse = fit === PARTIAL && !role && ![index, ...outline.ancestors(index)].some(isOperable);
  return isProse && !onlyLooks ? undefined : { index, fit };
}

function hasRole(outline: Outline, index: number, role: string): boolean {
  const own = outline.role(index);
  return own === role || GENERAL_ROLES.get(own) === role || (/^(row|card)$/.test(role) && outline.isItem(index));
}

function fitOf(text: string, words: string): number | undefined {
  if (text === words) return EXACT;
  const plain = undecorated(words);
  if (plain && text.includes(plain) && undecorated(text) === plain) return DECORATED;
  return hasWords(text, words) ? PARTIAL : undefined;
}

/** The words may be one of the texts, a run of words across them, or several whole ones, such as two cells of a row. */
function fitAmong(texts: string[], words: string): number | undefined {
  if (texts.some((text) => (fitOf(text, words) ?? PARTIAL) < PARTIAL)) return EXACT;
  let rest = ` ${words.replaceAll(', ', ' ')} `;
  for (const text of [...texts].sort((a, b) => b.length - a.length)) rest = rest.replace(` ${text} `, ' ');
  return hasWords(texts.join(' '), words) || (words && !rest.trim()) ? PARTIAL : undefined;
}

/** Keeps the candidates that lie in the container. A row's own words beat those of a heading over several rows. */
function lyingIn(outline: Outline, candidates: Candidate[], { role, words }: Container): Candidate[] {
  const rivals = candidates.map(({ index }) => index);
  const surroundings = new Surroundings(outline, rivals);
  const fits = new Map<number[], number | undefined>();
  const fitIn = ({ container = -1, lines }: Surrounding) => {
    if (role && !hasRole(outline, container, role)) return undefined;
    if (words === undefined) return EXACT;
    if (!fits.has(lines)) fits.set(lines, fitAmong(outline.texts(lines), words));
    return fits.get(lines);
  };
  const found = candidates.flatMap((candidate) => {
    for (const surrounding of surroundings.of(candidate.index)) {
      const fit = fitIn(surrounding);
      if (fit !== undefined) return [{ candidate, fit, start: surrounding.start, end: surrounding.end }];
    }
    return [];
  });
  // The words must be exact before it counts that they are nearer.
  const exact = keepAny(found, ({ fit }) => fit === EXACT);
  const ranges = [...new Map(exact.map((each) => [`${each.start} ${each.end}`, each])).values()];
  const outer = ranges.filter(({ start, end }) =>
    ranges.some((inner) => inner.start >= start && inner.end <= end && inner.end - inner.start < end - start),
  );
  const isOuter = ({ start, end }: (typeof found)[number]) =>
    outer.some((range) => range.start === start && range.end === end);
  return exact.filter((each) => !isOuter(each)).map(({ candidate }) => candidate);
}

/** Prefers the topmost modal, which a snapshot has first. A list that it opens is often drawn outside it. */
function notCovered(outline: Outline, candidates: Candidate[]): Candidate[] {
  if (!((outline.lines[0]?.flags ?? 0) & MODAL)) return candidates;
  const end = outline.end(0);
  const inModal = candidates.filter(({ index }) => index < end);
  if (inModal.some(({ index, fit }) => fit < PARTIAL && CONTROLS.has(outline.role(index)))) return inModal;
  const inPopup = (index: number) =>
    outline.ancestors(index).some((outer) => /^(menu|listbox)$/.test(outline.role(outer)));
  return keepAny(candidates, ({ index }) => index < end || inPopup(index));
}

function bestOf(outline: Outline, candidates: Candidate[], { role }: Description, { roles }: Purpose): Candidate[] {
  const isControl = ({ index }: Candidate) => CONTROLS.has(outline.role(index));
  const suits = ({ index }: Candidate) => !!roles?.includes(outline.role(index));
  // A text stays in the running, because it may be the label of a field that has no name.
  let best = candidates.some(suits)
    ? candidates.filter((each) => suits(each) || outline.role(each.index) === 'text')
    : candidates;
  best = keepAny(best, ({ fit }) => fit < PARTIAL);
  best = keepAny(best, isControl);
  best = keepAny(best, ({ fit }) => fit === EXACT);
  best = keepAny(best, ({ index }) => outline.role(index) === role);
  // A tab and the link inside it are one thing to a person.
  const wrappers = new Set(
    best.flatMap(({ index }) => {
      const ancestors = outline.ancestors(index);
      const same = ancestors.findIndex((outer) => outline.role(outer) === outline.role(index));
      return ancestors
        .slice(0, same < 0 ? undefined : same)
        .filter((outer) => outline.name(outer) === outline.name(index));
    }),
  );
  return best.filter(({ index }) => !wrappers.has(index));
}

/** Keeps those that pass the test, or all if none does. */
function keepAny<Each>(all: Each[], test: (each: Each) => boolean): Each[] {
  const passed = all.filter(test);
  return passed.length > 0 ? passed : all;
}
