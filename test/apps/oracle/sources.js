import { missesOf } from './match.js';
import { normalize } from './words.js';

/** What a report, `DOMSnapshot` and the accessibility tree each cost for one page. */
export function costsOf({ report, snapshot, accessibility, ms }) {
  const size = (value) => Buffer.byteLength(JSON.stringify(value));
  return { ms, bytes: { report: size(report), snapshot: size(snapshot), accessibility: size(accessibility) } };
}

/** How many of the facts a report could hold if it were made from only one of Chrome's two sources. */
export function heldBySources(facts, { accessibility }) {
  const lines = accessibility
    .filter(({ ignored, role }) => !ignored && role?.value !== 'InlineTextBox')
    .map(({ name, value, description }) => ({
      strings: [name, value, description].map((each) => normalize(String(each?.value ?? ''))),
    }));
  const words = facts.filter(({ kind, borrowed }) => !borrowed && /text|icon|tooltip/.test(kind));
  return {
    accessibility: facts.length - missesOf(words, lines).length,
    // It has every attribute, but it works out neither a name from another element nor a state.
    snapshot: facts.filter(({ kind, borrowed }) => !borrowed && kind !== 'state').length,
  };
}
