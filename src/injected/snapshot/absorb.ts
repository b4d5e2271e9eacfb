import { CONTINUED } from '../../core/page/line.ts';
import { withoutMarks } from '../../core/page/marks.ts';
import { isHiddenText, isHint, type SnapshotNode } from './snapshot-node.ts';

/** These marks change what a name means. A highlight in a name is only a search's match. */
const TELLING_MARK = /~~|<su[bp]>/;

/** Removes from a node's content whatever its name already says. The tooltips of what is removed go to the node. */
export function absorbContent(node: SnapshotNode): SnapshotNode {
  const { name, children } = node;
  const only = children.length === 1 && children[0]?.role === 'text' ? children[0] : undefined;
  if (only?.name === name && !only.states && !only.tooltips) node.children = [];
  else if (children.length > 0) node.children = unsaid(children, node);
  return node;
}

/** Whether a name has some text in it, whatever the case, spacing and marks of either. */
export function says(name: string, text: string): boolean {
  if (name === text) return true;
  const part = squeezed(text);
  // "Top 20" does not say what a badge with "2" does.
  return /^\d+$/.test(part) ? new RegExp(`(?<!\\d)${part}(?!\\d)`).test(name) : squeezed(name).includes(part);
}

function unsaid(content: SnapshotNode[], owner: SnapshotNode): SnapshotNode[] {
  return content.flatMap((child) => {
    if (hasOwnLine(child)) return child;
    const children = unsaid(child.children, owner);
    if (isHint(child)) {
      // A picture beside a control's words repeats them. A spot of colour, or a picture in a cell, tells a state.
      if (child.icon === 'colour' || owner.role === 'gridcell') return child;
      if (child.states) owner.pictures = [...(owner.pictures ?? []), child.states];
    } else if (child.name ? !takeIntoName(owner, child) : children.length > 0) return child.set({ children });
    owner.addTooltips(child.tooltips);
    return children;
  });
}

/** Whether the owner's name says what the child does. If need be, the name gains the child's marks or indentation. */
function takeIntoName(owner: SnapshotNode, { name: text }: SnapshotNode): boolean {
  if (!says(owner.name, text)) return false;
  const marked = TELLING_MARK.test(text);
  if (owner.name.includes(text) || !(marked || text.startsWith(' '))) return true;
  if (says(text, owner.name)) owner.name = text;
  else if (marked) owner.name = owner.name.replace(withoutMarks(text), () => text);
  return !marked || owner.name.includes(text);
}

/** No name can say all that one of these does. */
function hasOwnLine(node: SnapshotNode): boolean {
  return (
    node.control || /^(iframe|progressbar|meter)$/.test(node.role) || isHiddenText(node) || node.states === CONTINUED
  );
}

function squeezed(text: string): string {
  return withoutMarks(text).toWellFormed().replace(/\s+/g, '').toLowerCase();
}

/** A label's content, without what its field's name says. A mark or a tooltip has no other line to go on, so it stays. */
export function withoutName(name: string, content: SnapshotNode[]): SnapshotNode[] {
  return content.flatMap((child) => {
    if (hasOwnLine(child) || child.tooltips || TELLING_MARK.test(child.name)) return child;
    const children = withoutName(name, child.children);
    return (child.name ? says(name, child.name) : children.length === 0) ? children : child.set({ children });
  });
}
