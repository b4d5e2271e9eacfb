export const sum = (results, pick) => results.reduce((total, result) => total + pick(result), 0);
export const shareHeld = (results) => 1 - sum(results, (r) => r.misses.length) / sum(results, (r) => r.facts.length);
export const tokenRatio = (results) => sum(results, (r) => r.tokens) / sum(results, (r) => r.peerTokens);

const number = (value) => value.toLocaleString('en');
const percent = (share) => `${(Math.floor(share * 10_000) / 100).toFixed(2)}%`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
const distinct = (values) => [...new Set(values)];

/** The run's figures, as the Markdown tables of docs/applications.md. */
export function figuresOf(results) {
  return [byApplication(results), byKind(results), setAside(results)].join('\n\n');
}

function byApplication(results) {
  const row = (name, some) => [
    name,
    some.length,
    ...[(r) => r.facts.length, (r) => r.misses.length].map((pick) => number(sum(some, pick))),
    percent(shareHeld(some)),
    ...[(r) => r.tokens, (r) => r.peerTokens].map((pick) => number(sum(some, pick))),
    tokenRatio(some).toFixed(3),
  ];
  const rowOf = (app) =>
    row(
      app,
      results.filter((result) => result.app === app),
    );
  const head = ['Application', 'Pages', 'Facts', 'Missed', 'Held', 'Tokens', 'Playwright MCP', 'Ratio'];
  return table(head, [...distinct(results.map(({ app }) => app)).map(rowOf), row('All', results)]);
}

function byKind(results) {
  const kinds = ['text', 'icon', 'name', 'tooltip', 'value', 'state'];
  const counts = (list) =>
    kinds.map((kind) => number(sum(results, (r) => r[list].filter((f) => f.kind === kind).length)));
  return table(
    ['', ...kinds],
    [
      ['Facts', ...counts('facts')],
      ['Missed', ...counts('misses')],
    ],
  );
}

function setAside(results) {
  const reasons = results.flatMap(({ excluded }) => excluded.map(({ reason }) => reason));
  const row = (reason) => [reason, number(reasons.filter((each) => each === reason).length)];
  return table(['Set aside', 'Count'], distinct(reasons).sort().map(row));
}

/** Chrome's two sources against a whole `observe`, on the applications' pages and on one large table. */
export function sourceFiguresOf(results, large) {
  const times = (some, unit, source) =>
    `${(sum(some, (r) => r[unit][source]) / sum(some, (r) => r[unit].report)).toFixed(1)}x`;
  const row = (name, source) => [
    name,
    percent(sum(results, (r) => r.heldBy[source]) / sum(results, (r) => r.facts.length)),
    ...[results, large].flatMap((some) =>
      ['ms', 'bytes'].map((unit) => (some.length ? times(some, unit, source) : '')),
    ),
  ];
  const head = ['Source', 'Facts', 'Time', 'Bytes', 'Time, large table', 'Bytes, large table'];
  return table(head, [row('`DOMSnapshot`', 'snapshot'), row('Accessibility tree', 'accessibility')]);
}

/** One line for each miss or exclusion. */
export function listOf(entries) {
  const line = ({ kind, reason, text, of, where }) =>
    `${kind ?? reason} ${JSON.stringify(text)}${of === undefined ? '' : ` of ${JSON.stringify(of)}`} at ${where}\n`;
  return entries.map(line).join('');
}
