import { hasPhrase, isLetter, placesOf } from './words.js';

/** How well one end of a place fits a fact. A place needs `ENOUGH` from its two ends together. */
const [NEIGHBOUR, STRING_END, WORD_END, ENOUGH] = [3, 2, 0, 3];
/** A fact of this many words cannot be part of another string by chance. */
const DISTINCT_WORDS = 3;
const NEIGHBOUR_LENGTH = 12;

/** The facts that a report's lines do not hold. No part of a report stands for two facts. */
export function missesOf(facts, lines) {
  const ofKind = (kinds) => facts.filter(({ kind, borrowed }) => kinds.test(kind) && !borrowed);
  const strings = lines.flatMap((line) => line.strings);
  const borrowed = facts.filter((fact) => fact.borrowed);
  const held = new Set([
    ...heldInStrings(ofKind(/text|icon|name/), strings),
    ...heldOnLines(borrowed, lines, ({ text }, { name }) => wordsIn(name) === wordsIn(text)),
    ...heldOnLines(ofKind(/value/), lines, ({ text }, { values }) => values.includes(text)),
    ...heldOnLines(ofKind(/state/), lines, ({ text }, { states }) => states.some((state) => isState(state, text))),
    ...ofKind(/tooltip/).filter(({ text }) => strings.includes(text)),
  ]);
  return facts.filter((fact) => !held.has(fact));
}

/** Chrome doubles the name of a field that has two like labels, and a report need not. */
const wordsIn = (text) => [...new Set(text.split(' '))].join(' ');
const isState = (state, wanted) => state === wanted || state === `${wanted}=`;

/** Gives each fact characters of its own. Longer facts choose first, and then those that fit a place best. */
function heldInStrings(facts, strings) {
  const report = `\n${strings.join('\n')}\n`;
  const taken = new Uint8Array(report.length);
  const held = new Set();
  const byText = new Map();
  for (const fact of facts.toSorted((a, b) => b.text.length - a.text.length))
    byText.set(fact.text, [...(byText.get(fact.text) ?? []), fact]);

  for (const [text, twins] of byText) {
    // The words on a control need not be said again if its label has them.
    for (const fact of twins) if (held.has(fact.partOf)) held.add(fact);
    const isFree = (at) => !taken.subarray(at, at + text.length).includes(1);
    const places = [...placesOf(text, report)].filter(isFree);
    const least = text.split(' ').filter(isLetter).length >= DISTINCT_WORDS ? WORD_END : ENOUGH;
    const fits = twins.flatMap((fact) => places.map((at) => ({ fact, at, fit: fitOf(fact, report, at) })));
    for (const { fact, at } of fits.filter(({ fit }) => fit >= least).sort((a, b) => b.fit - a.fit)) {
      if (held.has(fact) || !isFree(at)) continue;
      held.add(fact);
      taken.fill(1, at, at + text.length);
    }
  }
  return held;
}

function fitOf({ text, before = [], after = [] }, report, at) {
  const end = at + text.length;
  const left = report.slice(Math.max(0, at - NEIGHBOUR_LENGTH - 1), at).trimEnd();
  const right = report.slice(end, end + NEIGHBOUR_LENGTH + 1).trimStart();
  const previous = before.filter((other) => left.endsWith(other.text.slice(-NEIGHBOUR_LENGTH)));
  const next = after.filter((other) => right.startsWith(other.text.slice(0, NEIGHBOUR_LENGTH)));
  return fitOfEnd(text[0], report[at - 1], previous) + fitOfEnd(text.at(-1), report[end], next);
}

function fitOfEnd(inside, outside, neighbours) {
  if (outside === '\n') return STRING_END + (neighbours.length > 0 ? 0.5 : 0);
  // Two numbers or words that stand apart on the page must not run together in the report.
  if (isLetter(inside) && isLetter(outside)) return neighbours.some(({ touches }) => touches) ? NEIGHBOUR : -Infinity;
  if (neighbours.length > 0) return NEIGHBOUR;
  return outside === ' ' || isLetter(inside) ? WORD_END : -Infinity;
}

/** Gives each fact a line of its own, which must be about the element that the fact is `of`. */
function heldOnLines(facts, lines, says) {
  const held = new Set();
  const used = new Map(lines.map((line) => [line, new Set()]));
  for (const agree of [(name, of) => name === of, hasSameWords])
    for (const fact of facts) {
      const fits = (line) =>
        !used.get(line).has(fact.text) && says(fact, line) && agree(line.name, fact.of ?? line.name);
      const line = !held.has(fact) && lines.find(fits);
      if (!line) continue;
      held.add(fact);
      used.get(line).add(fact.text);
    }
  return held;
}

/** A report may drop what a name repeats, or add an icon's words to it. */
function hasSameWords(name, of) {
  return Boolean(name && of) && (hasPhrase(name, of) || hasPhrase(of, name));
}
