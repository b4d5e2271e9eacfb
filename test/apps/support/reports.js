const LINE = /^([+~-]?)( *)(?:((?:f\d+)?e\d+) )?(.*)$/;

/** The ref of the first line that holds `words`, which may be a pattern. Lines that have gone do not count. */
export function refOf(report, words) {
  const found = linesOf(report).find(({ ref, text }) => ref && holds(text, words));
  if (!found) throw new Error(`no line with a ref holds ${words}:\n${report}`);
  return found.ref;
}

/** Each line that starts with `role`, joined with the lines inside it. */
export function partsOf(report, role) {
  const lines = linesOf(report);
  return lines.flatMap(({ text, depth }, index) => {
    if (text.split(' ')[0] !== role) return [];
    const end = lines.findIndex((line, at) => at > index && line.depth <= depth);
    const inside = lines.slice(index, end < 0 ? undefined : end);
    return inside.map(({ source }) => source).join('\n');
  });
}

/** The innermost part with `role` that holds `words`. */
export function partOf(report, role, words) {
  const found = partsOf(report, role).filter((part) => holds(part, words));
  if (found.length === 0) throw new Error(`no ${role} holds ${words}:\n${report}`);
  return found.toSorted((a, b) => a.length - b.length)[0];
}

/** The path in the head's `download` line. */
export function downloadOf(report) {
  const line = report.match(/^download .*?("(?:[^"\\]|\\.)*")/m);
  if (!line) throw new Error(`nothing was downloaded:\n${report}`);
  return JSON.parse(line[1]);
}

function linesOf(report) {
  return report.split('\n').flatMap((source) => {
    const [, mark, indent, ref, text] = LINE.exec(source);
    return mark === '-' ? [] : { source, depth: indent.length, ref, text };
  });
}

function holds(text, words) {
  return typeof words === 'string' ? text.includes(words) : words.test(text);
}
