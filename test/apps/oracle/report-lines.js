import { normalize } from './words.js';

const STRING = /"(?:[^"\\]|\\.)*"/g;
const NAME = /^ *(?:e\d+ )?(?:[a-z]+ )?("(?:[^"\\]|\\.)*")/;
const VALUE = / value=("(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*",?)*\])/;
/** A CSS class is a guess at what an icon means, and not something that the page says. */
const CLASSES = / class="(?:[^"\\]|\\.)*"/;

/** Reads the body of a report, as docs/pages.md describes it. */
export function linesOf(report) {
  const all = report.split('\n');
  const read = (json) => normalize(JSON.parse(json));
  return all.slice(all.indexOf('page') + 1).map((line) => ({
    name: read(NAME.exec(line)?.[1] ?? '""'),
    strings: (line.replace(CLASSES, '').match(STRING) ?? []).map(read),
    values: (VALUE.exec(line)?.[1].match(STRING) ?? []).map(read),
    states: line.replace(STRING, '').trim().split(/ +/),
  }));
}
