import { element } from '../dom.ts';

/** For each `data-part` of a row, its text. A part with none is hidden. */
export type Parts = Record<string, string | false | undefined>;

export interface Row {
  key: string | number;
  parts: Parts;
  /** Whose colour it takes. */
  tone?: 'agent' | 'person' | 'trouble';
}

/**
 * Keeps the list `id` in step with `rows`, each a copy of the template `id-row`. A row that stays is never moved,
 * so an update takes neither the focus nor a click.
 */
export function showRows(id: string, rows: Row[]): void {
  const list = element(id, HTMLElement);
  const old = new Map<string | undefined, HTMLElement>();
  const keys = new Set(rows.map(({ key }) => String(key)));
  for (const row of list.querySelectorAll<HTMLElement>(':scope > *')) {
    if (keys.has(row.dataset.key ?? '')) old.set(row.dataset.key, row);
    else row.remove();
  }
  let next = list.firstElementChild;
  for (const { key, parts, tone = '' } of rows) {
    const row = old.get(String(key)) ?? list.insertBefore(newRow(id), next);
    next = row.nextElementSibling;
    Object.assign(row.dataset, { key, tone });
    for (const part of row.querySelectorAll<HTMLElement>('[data-part]')) {
      const text = parts[part.dataset.part ?? ''] || '';
      if (part.textContent !== text) part.textContent = text;
      part.hidden = !text;
    }
  }
  element(`${id}-none`, HTMLElement).hidden = rows.length > 0;
}

function newRow(id: string): HTMLElement {
  const row = document.importNode(element(`${id}-row`, HTMLTemplateElement).content, true).firstElementChild;
  if (row instanceof HTMLElement) return row;
  throw new Error(`the template #${id}-row is empty`);
}
