/** Each tree's labels, indexed by their control. A microtask clears this before the page can change the DOM. */
const indexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

/** An element's labels. The `labels` property searches the whole tree each time, which makes a walk quadratic. */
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

export function selectedLabelsOf(select: HTMLSelectElement): string[] {
  return [...select.selectedOptions].map(({ label }) => label);
}
