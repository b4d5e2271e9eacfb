import type { Line } from '../page/line.ts';
import { quote } from '../text.ts';
import { Outline } from './outline.ts';
import { Surroundings } from './surroundings.ts';

const MAX_WORDS = 60;

export function describeLine({ role, name }: Pick<Line, 'role' | 'name'>): string {
  return name ? `${role} ${quote(name, MAX_WORDS)}` : role;
}

/** Describes each line as a step's `target` would, with the nearest words around it that the others do not share. */
export function describeLines(lines: Line[], indexes: number[]): string[] {
  const outline = new Outline(lines);
  const surroundings = new Surroundings(outline, indexes);
  const around = indexes.map((index) => {
    const others = [...surroundings.of(index)].flatMap((each) => each.lines.slice(0, 20));
    const named = others.filter((other) => outline.name(other) && outline.name(other) !== outline.name(index));
    return named.map((other) => lines[other]?.name ?? '');
  });
  return indexes.map((index, at) => {
    const line = lines[index] ?? { role: '', name: '' };
    const twins = around.filter(
      (_, other) => other !== at && outline.name(indexes[other] ?? -1) === outline.name(index),
    );
    const inRow = [index, ...outline.ancestors(index)].some((each) => outline.isItem(each));
    const own = around[at]?.find((words) => !twins.some((theirs) => theirs.includes(words))) ?? around[at]?.[0];
    return own && (inRow || twins.length > 0)
      ? `${describeLine(line)} in ${quote(own, MAX_WORDS)}`
      : describeLine(line);
  });
}
