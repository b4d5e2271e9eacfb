/** Each tree's labels by their control. It is dropped before the page can run again. */
const indexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

/** An element's labels. Chrome's own `labels` searches the whole tree for each element, which is quadratic in a walk. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element)) return [];
  const root = element.getRootNode() as ParentNode;
  let index = indexes.get(root);
  if (!index) {
    if (indexes.size === 0) queueMicrotask(() => indexes.clear());
    index = new Map();
    for (const label of root.querySelectorAll('label')) {
      const { control } = label;
      index.set(control, control ? [...(index.get(control) ?? []), label] : []);
    }
    indexes.set(root, index);
  }
  return index.get(element) ?? [];
}
