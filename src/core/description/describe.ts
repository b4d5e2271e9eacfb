import { CONTROLS, type Line } from '../page/line.ts';
import { quote } from '../text.ts';
import { Outline } from './outline.ts';
import { type Surrounding, Surroundings } from './surroundings.ts';

const MAX_WORDS = 60;
const MAX_LINES = 20;
const LANDMARK = /^(main|navigation|banner|contentinfo|complementary|dialog|form|table|tree|menu|toolbar)$/;

export function describeLine({ role, name }: Pick<Line, 'role' | 'name'>): string {
  return name ? `${role} ${quote(name, MAX_WORDS)}` : role;
}

/** Describes each line as a step's `target` would: by its row, or by the nearest words that its twins do not share. */
export function describeLines(lines: Line[], indexes: number[]): string[] {
  const outline = new Outline(lines);
  const surroundings = new Surroundings(outline, indexes);
  const listed = indexes.map((index) => {
    const around = [...surroundings.of(index)];
    const wordsOf = ({ container, lines: near }: Surrounding) => {
      // The button next to it says nothing about which one it is, though a link in its row may.
      const telling = near
        .slice(0, MAX_LINES)
        .filter((other) => container !== undefined || !CONTROLS.has(outline.role(other)));
      return telling.flatMap((other) => (outline.name(other) !== outline.name(index) && lines[other]?.name) || []);
    };
    // A `group` is only guessed to be a card, which is worth saying only where it tells twins apart.
    const row = around.find(({ container = -1 }) => outline.isItem(container) && outline.role(container) !== 'group');
    const label = describeLine(lines[index] ?? { role: '', name: '' });
    const landmarks = outline.ancestors(index).flatMap((outer) => LANDMARK.exec(outline.role(outer))?.[0] ?? []);
    return { label, words: around.flatMap(wordsOf), landmarks, ofRow: row && wordsOf(row)[0] };
  });
  return listed.map((each) => {
    const twins = listed.filter((other) => other !== each && other.label === each.label);
    const inWords = (words?: string) => (words ? `${each.label} in ${quote(words, MAX_WORDS)}` : each.label);
    if (twins.length === 0) return inWords(each.ofRow);
    const own = each.words.find((words) => !twins.some((twin) => twin.words.includes(words)));
    if (own) return inWords(own);
    const landmark = each.landmarks.find((role) => !twins.some(({ landmarks }) => landmarks.includes(role)));
    return landmark ? `${each.label} in ${landmark}` : inWords(each.ofRow);
  });
}
