import { type SnapshotNode, some } from './snapshot-node.ts';

const CLICKED_WHOLE = /^(button|checkbox|radio|radiogroup|switch|option|tab|menuitem.*)$/;

/** Removes containers that do not help to tell controls apart, and text that a neighbouring line already has. */
export function prune(nodes: SnapshotNode[], parent?: SnapshotNode): SnapshotNode[] {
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
function duplicatesControl(
  { role, name, element }: SnapshotNode,
  parent: SnapshotNode | undefined,
  next: SnapshotNode | undefined,
): boolean {
  if (role !== 'clickable' || !name) return false;
  if (parent?.name === name && CLICKED_WHOLE.test(parent.role)) return true;
  return element.localName === 'label' && next?.control === true && next.name === name;
}

function isRedundant({ role, name, states, children, item, guessed, control }: SnapshotNode): boolean {
  if (name || states || control) return false;
  if (guessed)
    return (
      children.length < 2 || !some(children, (node) => node.twin && node.control) || children.every(({ item }) => item)
    );
  if (item) return children.length < 2 && role !== 'row';
  return role === 'list' && !children.some(({ item }) => item);
}
