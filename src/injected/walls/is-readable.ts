import type { Plain } from './plain.ts';

/** Whether the page has content besides its forms and menus. It stops at the first screenful of text. Runs in the page. */
export function isReadable(plain: Plain): boolean {
  /** More than the welcome and small print of a sign-in page. Text that calls itself an article counts threefold. */
  const ENOUGH_CHARACTERS = 600;
  const FURNITURE =
    'nav, footer, dialog, select, button, label, script, style, noscript, svg, ' +
    '[role=navigation], [role=contentinfo], [role=dialog], [role=alertdialog]';
  let characters = 0;

  const read = (parent: ParentNode, weight: number): boolean => {
    for (let each = parent.firstChild; each; each = plain(each).nextSibling) {
      if (each instanceof Text) characters += weight * each.data.replace(/\s+/g, ' ').trim().length;
      if (characters >= ENOUGH_CHARACTERS) return true;
      if (!(each instanceof Element)) continue;
      const node = plain(each);
      if (node.matches(FURNITURE)) continue;
      const shown = node.checkVisibility({ visibilityProperty: true }) || getComputedStyle(each).display === 'contents';
      if (!shown) continue;
      const inner = node.localName === 'article' ? 3 : weight;
      if ((node.shadowRoot && read(node.shadowRoot, inner)) || read(node, inner)) return true;
    }
    return false;
  };
  return document.body !== null && read(document.body, 1);
}
