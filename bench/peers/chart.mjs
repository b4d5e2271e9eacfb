import { svgPicture } from '../../scripts/svg-picture.mjs';
import { amount, bestOf, times } from './figure.mjs';

const GROUPS = { ms: 'Time', tokens: 'Tokens', MB: 'Memory' };
const [WIDTH, TOP, ROW] = [860, 84, 22];
/** Where the bars begin, how long the best peer's would be, and the ratio past which a bar is cut. */
const [LEFT, PEER, LONGEST] = [280, 260, 1.3];
const STYLE = `
text { font-size: 12.5px }
.title { font-size: 16px; font-weight: 600 }
.group, .ratio { font-weight: 600 }
.note { fill: var(--soft) }
.end { text-anchor: end }
.middle { text-anchor: middle }
.track { fill: var(--well) }
.ahead { fill: var(--agent) }
.behind { fill: var(--person) }
.peer { stroke: var(--soft); stroke-dasharray: 3 3 }
.target { stroke: var(--ink); stroke-width: 1.5 }`;

/** Each figure as a bar whose length is its ratio to the best peer's. */
export function chartOf(figures) {
  const rows = Object.entries(GROUPS).flatMap(([unit, name]) => {
    const group = figures.filter((figure) => figure.unit === unit);
    return group.length > 0 ? [text('group', 20, 15, name), ...group.map(barOf)] : [];
  });
  const bottom = TOP + rows.length * ROW;
  const title = 'Pillion against the best peer at each task';
  const body = [
    text('title', 20, 30, title),
    text(
      'note',
      20,
      50,
      'Shorter is better. A tick marks the target, and an amber bar a task at which a peer is ahead.',
    ),
    text('note middle', LEFT + PEER, TOP + 6, 'best peer'),
    text('note end', WIDTH - 110, TOP + 6, 'Pillion'),
    text('note end', WIDTH - 20, TOP + 6, 'best peer'),
    ...rows.map((row, index) => `<g transform="translate(0 ${TOP + index * ROW})">${row}</g>`),
    `<path class="peer" d="M${LEFT + PEER} ${TOP + 12}V${bottom + 2}"/>`,
  ];
  return svgPicture({ title, width: WIDTH, height: bottom + 18, style: STYLE, body: body.join('\n') });
}

function barOf(figure) {
  const { work, unit, most, flaw, ratio, pillion } = figure;
  if (!pillion) return text('', 32, 15, work) + text('note', LEFT, 15, 'not measured');
  const bar = (kind, share) =>
    `<rect class="${kind}" x="${LEFT}" y="4" width="${Math.max(1.5, share * PEER).toFixed(1)}" height="14" rx="2"/>`;
  return [
    text('', 32, 15, flaw ? `${work} (${flaw})` : work),
    bar('track', 1),
    bar(ratio <= 1 ? 'ahead' : 'behind', Math.min(ratio, LONGEST)),
    `<path class="target" d="M${(LEFT + most * PEER).toFixed(1)} 2v18"/>`,
    text('ratio end', LEFT + LONGEST * PEER + 48, 15, times(ratio)),
    text('end', WIDTH - 110, 15, amount(pillion.median, unit).replace(' tokens', '')),
    text('note end', WIDTH - 20, 15, amount(bestOf(figure).median, unit).replace(' tokens', '')),
  ].join('');
}

function text(kind, x, y, words) {
  return `<text class="${kind}" x="${x}" y="${y}">${words}</text>`;
}
