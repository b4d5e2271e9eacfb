import { HAS_REF, IN_VIEW, ITEM, MODAL, type PackedLine } from '../../core/page/line.ts';
import { frameIdOf } from '../frames.ts';
import { countHostCandidates } from './discovery.ts';
import { scanDocument } from './elements.ts';
import { clearUsed } from './identity.ts';
import { prune } from './prune.ts';
import { CONTAINERS } from './roles.ts';
import type { SnapshotNode } from './snapshot-node.ts';

/** The document's report lines, as JSON text, which CDP transfers several times faster than structured values. */
export function snapshot(includeHidden: boolean): { lines: string; title: string; suspects: number } {
  const lines: PackedLine[] = [];
  const pack = (node: SnapshotNode, depth: number) => {
    const { element, role, name, states, control, item, modal, inView, slot, id, place } = node;
    const addressed =
      control ||
      item ||
      CONTAINERS.has(role) ||
      role === 'columnheader' ||
      (role === 'img' && element.localName === 'canvas');
    const flags = (addressed ? HAS_REF : 0) | (inView ? IN_VIEW : 0) | (modal ? MODAL : 0) | (item ? ITEM : 0);
    const line: PackedLine = [depth, role, name.toWellFormed(), states, flags, id, place * 256 + (slot % 256)];
    if (role === 'iframe') line.push(frameIdOf(element) ?? '');
    lines.push(line);
    for (const child of node.children) pack(child, depth + 1);
  };
  for (const node of prune(scanDocument(includeHidden))) pack(node, 0);
  clearUsed();
  return { lines: JSON.stringify(lines), title: document.title.toWellFormed(), suspects: countHostCandidates() };
}
