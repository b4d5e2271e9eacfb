import { showTellingPictures } from './icons.ts';
import { isHint, type SnapshotNode, some } from './snapshot-node.ts';

const CLICKED_WHOLE = /^(button|checkbox|radio|radiogroup|switch|option|tab|menuitem.*)$/;

/** Removes containers that do not help to tell controls apart, and whatever a neighbouring line already says. */
export function prune(nodes: SnapshotNode[], parent?: SnapshotNode, inItem = false): SnapshotNode[] {
  const kept: SnapshotNode[] = [];
  // Each line of a row is a column, so none can be spared.
  const inRow = parent?.role === 'row';
  nodes.forEach((node, index) => {
    if (node.role === 'text' || (node.icon && node.children.length === 0)) {
      if (inRow || !isNeedless(node, index === 0 ? parent : undefined, [nodes[index - 1], nodes[index + 1]], inItem))
        kept.push(node);
      return;
    }
    if (node.children.length > 0) node.children = prune(node.children, node, inItem || node.item);
    if (isRedundant(node) || duplicatesControl(node, parent, nodes[index + 1])) {
      node.children[0]?.addTooltips(node.tooltips);
      for (const child of node.children) kept.push(child);
    } else kept.push(node);
  });
  showTellingPictures(kept);
  return kept;
}

/** Whether a text or an icon adds nothing to the lines beside it, or to the one `above` that it is the first child of. */
function isNeedless(
  node: SnapshotNode,
  above: SnapshotNode | undefined,
  beside: (SnapshotNode | undefined)[],
  inItem: boolean,
): boolean {
  // Pages call an icon decoration even where it is the only sign of an item's state.
  if (isHint(node)) return node.guessed && !inItem;
  const repeats = (other: SnapshotNode | undefined) =>
    other?.name === node.name &&
    (node.icon ? !other.icon : other.control && other.role !== 'link' && other.role !== 'button');
  if (node.tooltips?.some((tooltip) => tooltip !== node.name)) return false;
  return above?.name === node.name || beside.some(repeats);
}

/** Whether a `clickable` is only a control's inner element or label, and so does nothing that the control does not. */
function duplicatesControl({ role, name, element }: SnapshotNode, parent?: SnapshotNode, next?: SnapshotNode): boolean {
  if (role !== 'clickable' || !name) return false;
  if (parent?.name === name && CLICKED_WHOLE.test(parent.role)) return true;
  return element.localName === 'label' && next?.control === true && next.name === name;
}

function isRedundant({ role, name, states, children, item, guessed, control }: SnapshotNode): boolean {
  if (name || states || control) return false;
  if (role === 'cell') return children.length === 1;
  const isTwinControl = (node: SnapshotNode) => node.twin && node.control;
  if (guessed) return children.length < 2 || !some(children, isTwinControl) || children.every(({ item }) => item);
  if (item) return children.length < 2 && role !== 'row';
  return role === 'list' && !children.some(({ item }) => item);
}
