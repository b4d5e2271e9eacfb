import { comparable, withStraightQuotes } from './words.ts';

/** One reading of a text such as `link "Edit" in "Order 17"`. All its words are `comparable`. */
export interface Description {
  role?: string;
  name?: string;
  /** States as a report prints them, such as `level=2` or `class='icon'`. */
  states: string[];
  within: Container[];
}

/** What follows `in`: words of a row, card, form or dialog, its role, or both. */
export interface Container {
  role?: string;
  words?: string;
}

const VALUE = String.raw`=(?:"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^\s"[]+)`;
const STATE = String.raw`(?!in\b)[a-z]+(?:${VALUE})?`;
/** The name ends at the first quote after which the rest makes sense, so quotes inside it need no escape. */
const QUOTED = new RegExp(`^(?:([a-z]+) ?)?"(.*?)"((?: ${STATE})*)(?: in (.+))?$`, 'i');
const UNNAMED = new RegExp(`^([a-z]+)((?: ${STATE})*)(?: in (.+))?$`);
const BARE_IN_QUOTED = /^([^"]+?) in ((?:[a-z]+ )?".*")$/;

/** The readings of a description, best first. Bare words are a name, and only failing that start with a role. */
export function parseDescription(given: string): Description[] {
  const text = withDoubleQuotes(given.replace(/\s+/g, ' ').trim());
  const asName = { name: comparable(given), states: [], within: [] };
  const quoted = QUOTED.exec(text);
  if (quoted) {
    const [, role, name = '', states, within] = quoted;
    return [reading(role?.toLowerCase(), name, states, within), asName];
  }
  const [, words = text, within] = BARE_IN_QUOTED.exec(text) ?? [];
  const [, role, name] = /^([a-z]+) (.+)$/.exec(words) ?? [];
  const unnamed = UNNAMED.exec(text);
  return [
    ...(within ? [reading(undefined, words, '', within)] : []),
    asName,
    ...(role ? [reading(role, name, '', within)] : []),
    ...(unnamed ? [reading(unnamed[1], undefined, unnamed[2], unnamed[3])] : []),
  ];
}

/** The ref in a text that is one, or that is a report's whole line. Other tools write `@e12` and `[ref=e12]`. */
export function refIn(text: string): string | undefined {
  const [, alone, ofLine] = /^[@[]?(?:ref=)?(e\d+)\]?$|^(?:[+~] +)?(e\d+) [a-z]+ "/.exec(text.trim()) ?? [];
  return alone ?? ofLine;
}

function reading(role: string | undefined, name: string | undefined, states = '', within?: string): Description {
  return {
    role,
    name: name === undefined ? undefined : wordsOf(name),
    states: (states.match(new RegExp(STATE, 'gi')) ?? []).map(comparable),
    within: within === undefined ? [] : within.split(/(?<=") in /).map(containerOf),
  };
}

function containerOf(text: string): Container {
  const [, role, words] = /^(?:the )?(?:([a-z]+) ?)?"(.*)"$/i.exec(text) ?? [];
  if (words !== undefined) return { role: role?.toLowerCase(), words: wordsOf(words) };
  const bareRole = /^(?:the )?((?:alert)?dialog|form|menu|menubar|toolbar|navigation|main|banner|table|iframe)$/;
  return bareRole.test(text) ? { role: text.replace('the ', '') } : { words: wordsOf(text) };
}

/** Undoes the escapes with which a report quotes a name. */
function wordsOf(quoted: string): string {
  const unescaped = quoted.replace(/\\(?:["\\nrt]|u[\da-f]{4})/g, (sequence) => JSON.parse(`"${sequence}"`));
  return comparable(unescaped);
}

/** Single quotes count as quotes only if there are no double ones, since they are also apostrophes. */
function withDoubleQuotes(given: string): string {
  const text = withStraightQuotes(given);
  return text.includes('"') ? text : text.replace(/(?<=^| )'(.+?)'(?= |$)/g, '"$1"');
}
