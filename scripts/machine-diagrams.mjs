import { evaluateSource } from './bundling.mjs';
import { svgPicture } from './svg-picture.mjs';

const MAX_WIDTH = 800;
const MARGIN = 16;
const STYLE = `
.state > rect { fill: var(--card); stroke: var(--rule) }
.state > text { font-size: 11.5px }
.state > .about, .first, .anywhere { fill: var(--soft) }
.top > rect { stroke: var(--agent) }
.top > .name { font-size: 13px; font-weight: 600 }
.chip > .name, .anywhere { text-anchor: middle }
.region > rect { stroke: var(--soft); stroke-dasharray: 2 3 }
.region > .name { font-weight: 600 }
.final > rect { stroke-width: 3 }
.anywhere { font-size: 11px; font-style: italic }
.arrow { fill: none; stroke: var(--soft); stroke-width: 1.2 }
.head { fill: var(--soft); stroke: none }`;

/** Each machine's diagram for docs/architecture.md, by file name. The viewer shows the same charts live. */
export async function machineDiagrams() {
  const { MACHINES, fillInCharts } = await evaluateSource('src/web/charts/fill-in.ts');
  const diagrams = {};
  for (const { id } of MACHINES) {
    const chart = await fillInCharts(`<!-- chart ${id} ${MAX_WIDTH} -->`);
    const [width, height] = chart.match(/width="(\d+)" height="(\d+)"/).slice(1);
    diagrams[`docs/images/machine-${id}.svg`] = svgPicture({
      title: `The ${id} machine`,
      width: Number(width) + 2 * MARGIN,
      height: Number(height) + 2 * MARGIN,
      style: STYLE,
      // Each state and arrow gets its own line, so that a change to a machine gives a small diff.
      body: `<g transform="translate(${MARGIN} ${MARGIN})">${chart.replaceAll('<g class', '\n<g class')}</g>`,
    });
  }
  return diagrams;
}
