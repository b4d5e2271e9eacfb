import { refIn } from '../description/parse.ts';
import { parseJsonObject } from '../json-line.ts';

/** The part of a JSON schema that says what kind of value is wanted. */
export interface WantedValue {
  type?: unknown;
  enum?: unknown[];
  items?: unknown;
  properties?: Record<string, unknown>;
  required?: string[];
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)$/;
const BOOLEANS = new Map<unknown, boolean>([
  ['true', true],
  ['false', false],
  [1, true],
  [0, false],
]);
/** The letter that starts each kind of id. A model sometimes sends only the number. */
const ID_LETTERS = new Map(Object.entries({ tab: 't', tabs: 't', ref: 'e', request: 'r' }));
const COMMON_ALIASES = { laneId: 'lane', tabId: 'tab', tabIds: 'tabs' };

/**
 * Gives a value the type that the schema wants, if it can mean only one thing in that type: `"300"` for a number, `3`
 * for a text, JSON text or a single item for a list. Anything else is left as it is, for the schema to refuse.
 */
export function coerce(given: unknown, wanted: WantedValue, name = ''): unknown {
  const text = typeof given === 'string' ? given.trim() : undefined;
  if (wanted.type === 'array')
    return asList(given, Object(wanted.items)).map((item) => coerce(item, Object(wanted.items), name));
  if (wanted.type === 'object') {
    const value = text === undefined ? given : parseJsonObject(text);
    return isRecord(value) ? coerceFields(value, wanted) : given;
  }
  if (Array.isArray(given) && given.length === 1) return coerce(given[0], wanted, name);
  if (wanted.enum) return wanted.enum.find((choice) => spelling(String(choice)) === spelling(text ?? '')) ?? given;
  if (wanted.type === 'number') return text !== undefined && NUMBER.test(text) ? Number(text) : given;
  if (wanted.type === 'boolean') return BOOLEANS.get(text?.toLowerCase() ?? given) ?? given;
  // JSON has already rounded a larger number, so its digits are not those that the model wrote.
  const isExact = typeof given === 'number' && Math.abs(given) <= Number.MAX_SAFE_INTEGER && NUMBER.test(String(given));
  const value = isExact || typeof given === 'boolean' ? String(given) : given;
  if (typeof value !== 'string' || !ID_LETTERS.has(name)) return value;
  return /^\s*\d+\s*$/.test(value) ? ID_LETTERS.get(name) + value.trim() : (refIn(value) ?? value);
}

/** Coerces each field, under its published name. An optional one that is null or blank counts as left out. */
export function coerceFields(
  given: Record<string, unknown>,
  wanted: WantedValue,
  aliases: Record<string, string> = {},
) {
  const { properties = {}, required = [] } = wanted;
  const names = Object.keys(properties);
  const published = new Map(
    [...Object.entries({ ...COMMON_ALIASES, ...aliases }), ...names.map((name) => [name, name] as const)]
      .filter(([, name]) => names.includes(name))
      .map(([alias, name]) => [spelling(alias), name]),
  );
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given)) {
    const meant = published.get(spelling(key));
    // Two names for one argument are not merged, so that the schema refuses the second.
    const name = meant && (meant === key || ((given[meant] ?? null) === null && !fields.has(meant))) ? meant : key;
    const isKnown = names.includes(name);
    // An empty `text` has a meaning of its own: it empties a field.
    const isBlank =
      isKnown && name !== 'text' && !required.includes(name) && typeof value === 'string' && !value.trim();
    if (names.length > 0 && (value === null || value === undefined || isBlank)) continue;
    fields.set(name, isKnown ? coerce(value, Object(properties[name]), name) : value);
  }
  return Object.fromEntries(fields);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Makes `saveTo`, `save_to` and `SaveTo` alike. */
export function spelling(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function asList(given: unknown, item: WantedValue): unknown[] {
  const parsed = typeof given === 'string' ? parseJsonObject(given) : given;
  if (!Array.isArray(parsed)) return [given];
  // An option may well be labelled "[1]" or "[]".
  const isLabel = typeof given === 'string' && item.type === 'string' && typeof parsed[0] !== 'string';
  return isLabel ? [given] : parsed;
}
