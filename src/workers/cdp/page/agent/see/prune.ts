import { type Seen, some } from './seen.ts';

/** Drops the structure that tells nothing apart, and the words that a neighbouring line has already. */
export function prune(nodes: Seen[], parent?: Seen): Seen[] {
  const kept: Seen[] = [];
  nodes.forEach((node, index) => {
    if (node.role === 'text') {
      const names = (other: Seen | undefined) =>
        other?.control && other.role !== 'link' && other.role !== 'button' && other.name === node.name;
      const repeats = (index === 0 && parent?.name === node.name) || names(nodes[index + 1]) || names(nodes[index - 1]);
      if (!repeats) kept.push(node);
      return;
    }
    node.children = prune(node.children, node);
    if (tellsNothing(node)) for (const child of node.children) kept.push(child);
    else kept.push(node);
  });
  return kept;
}

function tellsNothing({ role, name, states, children, item, guessed, control }: Seen): boolean {
  if (name || states || control) return false;
  if (guessed)
    return (
      children.length < 2 || !some(children, (node) => node.twin && node.control) || children.every(({ item }) => item)
    );
  if (item) return children.length < 2 && role !== 'row';
  return role === 'list' && !children.some(({ item }) => item);
}
