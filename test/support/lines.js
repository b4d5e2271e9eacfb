import { HAS_REF, IN_VIEW, ITEM, MODAL } from '../../src/core/page/line.ts';
import { renderBody } from '../../src/workers/cdp/page/snapshot/body.ts';

const FLAGS = { inView: IN_VIEW, item: ITEM, modal: MODAL };

/**
 * Builds a snapshot's lines from the form in which a report prints them, such as ` e3 button "Pay" disabled`.
 * A line of text may end in `@7` to name its DOM node, and any line in `#inView`, `#item` or `#modal` to set that flag.
 */
export function linesOf(...texts) {
  return texts.map((text, index) => {
    const [, indent, id, role = 'text', name = '', states, node, marks] =
      /^( *)(?:e(\d+) )?([a-z]+)? ?(?:"([^"]*)")? ?([^@#]*?) ?(?:@(\d+))?((?: ?#\w+)*)$/.exec(text);
    const flags = (marks.match(/\w+/g) ?? []).reduce((all, mark) => all | FLAGS[mark], id ? HAS_REF : 0);
    const place = Number(node ?? id ?? 100 + index);
    return { depth: indent.length, role, name, states, flags, id: Number(id ?? place), place, documentId: 1 };
  });
}

export const refOfLine = ({ id }) => `e${id}`;

/** Prints lines as a report would, but without refs on plain text. */
export const print = (shown) =>
  shown.flatMap(({ line, mark, note }) => renderBody([{ line, mark, note }], refOfLine).split('\n'));
