import { briefCache } from './brief-cache.ts';

/** An element's labels. The `labels` property searches the whole tree each time, which makes a walk quadratic. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  return 'labels' in element ? (labelsByControl(element.getRootNode() as ParentNode).get(element) ?? []) : [];
}

const labelsByControl = briefCache((root: ParentNode) => {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

export function selectedLabelsOf(select: HTMLSelectElement): string[] {
  return [...select.selectedOptions].map(({ label }) => label);
}
