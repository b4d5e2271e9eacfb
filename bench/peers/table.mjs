import { amount, bestOf, times } from './figure.mjs';

const COLUMNS = { playwright: 'Playwright MCP', devtools: 'chrome-devtools-mcp', 'agent-browser': 'agent-browser' };

/** The figures as Markdown. A peer with two configurations is given at its better one, and the best of a row in bold. */
export function tableOf(figures) {
  const head = ['Work', 'Pillion', ...Object.values(COLUMNS), 'Ratio', 'Target', 'Floor'];
  const rows = [head, head.map((_, column) => (column === 0 ? '---' : '---:')), ...figures.map(rowOf)];
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function rowOf({ work, unit, most, met, flaw, ratio, pillion, peers, floor }) {
  const target = `${most}x${met ? '' : ', missed'}`;
  if (!pillion) return [work, 'not measured', '', '', '', '', target, ''];
  const mediansOf = (name) => peers.filter(({ server }) => server.split(':')[0] === name).map(({ median }) => median);
  const values = [pillion.median, ...Object.keys(COLUMNS).map((name) => Math.min(...mediansOf(name)))];
  const cell = (value) => (value === Math.min(...values) ? `**${amount(value, unit)}**` : amount(value, unit));
  const cells = values.map((value) => (Number.isFinite(value) ? cell(value) : ''));
  return [work, ...cells, `${times(ratio)}${flaw ? `, ${flaw}` : ''}`, target, floor ? times(floor.ratio) : ''];
}

/** One figure, for the terminal. */
export function lineOf(figure) {
  const { metric, unit, most, met, flaw, ratio, pillion, best, floor } = figure;
  const measured =
    pillion && `${times(ratio)} (${amount(pillion.median, unit)} / ${amount(bestOf(figure).median, unit)}, ${best})`;
  const result = [measured, flaw].filter(Boolean).join(', but ');
  return `  ${met ? 'ok  ' : 'MISS'}   ${metric.padEnd(18)}${result.padEnd(66)} target: at most ${most}x${floor ? `, floor: ${times(floor.ratio)}` : ''}`;
}
