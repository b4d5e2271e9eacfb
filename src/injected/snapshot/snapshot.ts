import { HAS_REF, IN_VIEW, ITEM, MODAL, type PackedLine } from '../../core/page/line.ts';
import { withoutMarks } from '../../core/page/marks.ts';
import type { View } from '../../core/page/view.ts';
import { quote } from '../../core/text.ts';
import { frameIdOf } from '../frames.ts';
import { viewOf } from '../report/view.ts';
import { hasWords } from '../text.ts';
import { says } from './absorb.ts';
import { countHostCandidates } from './discovery.ts';
import { scanDocument } from './elements.ts';
import { clearUsed } from './identity.ts';
import { prune } from './prune.ts';
import { CONTAINERS } from './roles.ts';
import type { SnapshotNode } from './snapshot-node.ts';

/** The document's report lines, as JSON text, which CDP transfers several times faster than structured values. */
export function snapshot(includeHidden: boolean): { lines: string; title: string; view: View; suspects: number } {
  const lines: PackedLine[] = [];
  const pack = (node: SnapshotNode, depth: number) => {
    const { element, role, name, states, control, item, modal, inView, slot, id, place } = node;
    const isCanvas = role === 'img' && element.localName === 'canvas';
    const addressed = control || item || CONTAINERS.has(role) || role === 'columnheader' || isCanvas;
    const flags = (addressed ? HAS_REF : 0) | (inView ? IN_VIEW : 0) | (modal ? MODAL : 0) | (item ? ITEM : 0);
    const line: PackedLine = [depth, role, name.toWellFormed(), states, flags, id, place * 256 + (slot % 256)];
    if (node.tooltips || node.extra || node.pictures) [line[3], line[7]] = statesWithTooltips(node);
    if (role === 'iframe') line[8] = frameIdOf(element) ?? '';
    lines.push(line);
    for (const child of node.children) pack(child, depth + 1);
  };
  const nodes = prune(scanDocument(includeHidden));
  for (const node of nodes) pack(node, 0);
  clearUsed();
  return {
    lines: JSON.stringify(lines),
    title: document.title.toWellFormed(),
    view: viewOf(nodes),
    suspects: countHostCandidates(),
  };
}

/**
 * A line's states, and those that only a query shows. A tooltip is one of the latter if the line has words of its own.
 * On an icon, a symbol or a number, it is what tells the meaning.
 */
function statesWithTooltips({
  name,
  states,
  tooltips = [],
  extra: options = [],
  pictures = [],
  role,
  children,
}: SnapshotNode): [string, string] {
  const unsaid = [...new Set(tooltips)].filter((tooltip) => !says(name, tooltip));
  const extra = [...options, ...pictures];
  const told = unsaid.map((tooltip) => `tooltip=${quote(tooltip)}`);
  const worded = hasWords(withoutMarks(name)) || (!name && children.length > 0 && role !== 'cell');
  if (worded || states.endsWith('hidden')) return [states, [...told, ...extra].join('\n')];
  return [[states, ...told].join(' ').trim(), extra.join('\n')];
}
