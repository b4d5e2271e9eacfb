import { HAS_REF, IN_VIEW, ITEM, MODAL, type PackedLine } from '../../core/page/line.ts';
import { frameIdOf } from '../frames.ts';
import { countHostCandidates } from './discovery.ts';
import { scanDocument } from './elements.ts';
import { clearUsed } from './identity.ts';
import { CONTAINERS } from './roles.ts';
import { type SnapshotNode, some } from './snapshot-node.ts';

const CLICKED_WHOLE = /^(button|checkbox|radio|radiogroup|switch|option|tab|menuitem.*)$/;

/** The document's report lines, as JSON text, which CDP transfers several times faster than structured values. */
export function snapshot(includeHidden: boolean): { lines: string; title: string; suspects: number } {
  const lines: PackedLine[] = [];
  const pack = (node: SnapshotNode, depth: number) => {
    const { element, role, name, states, control, item, modal, inView, slot, id, place } = node;
    const isCanvas = role === 'img' && element.localName === 'canvas';
    const addressed = control || item || CONTAINERS.has(role) || role === 'columnheader' || isCanvas;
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

/** Removes containers that do not help to tell controls apart, and text that a neighbouring line already has. */
function prune(nodes: SnapshotNode[], parent?: SnapshotNode): SnapshotNode[] {
  const kept: SnapshotNode[] = [];
  nodes.forEach((node, index) => {
    if (node.role === 'text') {
      const names = (other: SnapshotNode | undefined) =>
        other?.control && other.role !== 'link' && other.role !== 'button' && other.name === node.name;
      const repeats = (index === 0 && parent?.name === node.name) || names(nodes[index + 1]) || names(nodes[index - 1]);
      if (!repeats) kept.push(node);
      return;
    }
    if (node.children.length > 0) node.children = prune(node.children, node);
    if (isRedundant(node) || duplicatesControl(node, parent, nodes[index + 1]))
      for (const child of node.children) kept.push(child);
    else kept.push(node);
  });
  return kept;
}

/** Whether a `clickable` is only a control's inner element or label, and so does nothing that the control does not. */
function duplicatesControl({ role, name, element }: SnapshotNode, parent?: SnapshotNode, next?: SnapshotNode): boolean {
  if (role !== 'clickable' || !name) return false;
  if (parent?.name === name && CLICKED_WHOLE.test(parent.role)) return true;
  return element.localName === 'label' && next?.control === true && next.name === name;
}

function isRedundant({ role, name, states, children, item, guessed, control }: SnapshotNode): boolean {
  if (name || states || control) return false;
  const isTwinControl = (node: SnapshotNode) => node.twin && node.control;
  if (guessed) return children.length < 2 || !some(children, isTwinControl) || children.every(({ item }) => item);
  if (item) return children.length < 2 && role !== 'row';
  return role === 'list' && !children.some(({ item }) => item);
}
