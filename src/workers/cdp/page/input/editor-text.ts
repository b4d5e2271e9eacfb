import { quote } from '../../../../core/text.ts';

// Compares code with what an editor holds or draws. Indentation and punctuation count.

/** An editor that draws fewer lines than this is taken to draw all that it has. */
const MIN_DRAWN_LINES = 5;

/** Says where an editor's whole text first differs from the wanted one, if it does. */
export function differenceOf(wanted: string, held: string): string | undefined {
  // A copy with nothing selected may give the empty line, with its line break.
  if (wanted === '' && held.trim() === '') return undefined;
  const [want, have] = [linesOf(wanted), linesOf(held)];
  const index = have.findIndex((line, place) => line !== want[place]);
  if (index >= 0) return `its line ${index + 1} is ${quote(have[index] ?? '', 120)}`;
  return have.length < want.length ? `it ends after line ${have.length} of ${want.length}` : undefined;
}

/** Whether the lines that an editor draws are all those of the text, or with `orEnd` at least its last ones. */
export function drawsText(wanted: string, drawn: string, orEnd = false): boolean {
  const [want, have] = [wordedLinesOf(wanted), wordedLinesOf(drawn)];
  if (want.length === 0) return have.length === 0 && (wanted.trim() === '' || drawn.includes(wanted.trim()));
  const compared = orEnd && have.length >= MIN_DRAWN_LINES ? want.slice(-have.length) : want;
  return compared.join('\n') === have.join('\n');
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** Drawn text does not show blank lines faithfully, and its line numbers cannot be told from lines of digits. */
function wordedLinesOf(text: string): string[] {
  const lines = linesOf(text.replaceAll('\u00a0', ' ').replace(/[\u200b\ufeff]/g, ''));
  return lines.map((line) => line.trimEnd()).filter((line) => !/^\s*\d*$/.test(line));
}
