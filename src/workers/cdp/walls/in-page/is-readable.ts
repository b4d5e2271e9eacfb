/** Whether the page has content besides its forms and menus. It stops at the first screenful of text. Runs in the page. */
export function isReadable(): boolean {
  /** More than the welcome and small print of a sign-in page. Text that calls itself an article counts threefold. */
  const ENOUGH_CHARACTERS = 600;
  const FURNITURE =
    'nav, footer, dialog, select, button, label, script, style, noscript, svg, ' +
    '[role=navigation], [role=contentinfo], [role=dialog], [role=alertdialog]';
  let characters = 0;

  const read = (parent: ParentNode, weight: number): boolean => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) characters += weight * node.data.replace(/\s+/g, ' ').trim().length;
      if (characters >= ENOUGH_CHARACTERS) return true;
      if (!(node instanceof Element) || node.matches(FURNITURE)) continue;
      const shown = node.checkVisibility({ visibilityProperty: true }) || getComputedStyle(node).display === 'contents';
      if (!shown) continue;
      const inner = node.localName === 'article' ? 3 : weight;
      if ((node.shadowRoot && read(node.shadowRoot, inner)) || read(node, inner)) return true;
    }
    return false;
  };
  return document.body !== null && read(document.body, 1);
}
