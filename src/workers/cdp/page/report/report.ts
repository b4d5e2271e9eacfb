import { codedError, faultOf } from '../../../../core/fault.ts';
import { endOf, type Snapshot } from '../../../../core/page/line.ts';
import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import { quote } from '../../../../core/text.ts';
import type { CallScope } from '../call-scope.ts';
import type { Page } from '../page.ts';
import { pdfNote } from '../pdf/report-note.ts';
import { refuseOutsideFiles } from '../require-document.ts';
import { type LineWindow, renderBody, type Shown } from '../snapshot/body.ts';
import { renderChanges } from '../snapshot/changes.ts';
import { around, inViewport, MATCHES_AT_ONCE, matching } from '../snapshot/filter-lines.ts';
import { withUnreadFrames } from '../snapshot/match-lines.ts';
import { noMatches, noticesOfMissing } from '../snapshot/missing.ts';
import { takeSnapshot } from '../snapshot/snapshot.ts';
import { targetOfRef } from '../target.ts';
import { headOf, prepareHead } from './head.ts';

type Wanted = PageArguments['observe'];

const LOADING = 'loading -- the site has not answered yet; observe again, or navigate elsewhere';
const EMPTY = 'empty -- the page shows nothing so far; if it is still starting, use a wait step or observe again';

/**
 * Reports the tab, with `notes` added to the head. Mode `changes` gives the whole page if the document is new. A tab
 * that has a dialog open, has closed or is navigating gets no body.
 */
export async function report(scope: CallScope, wanted: Wanted, notes: string[] = []): Promise<PageOutcome> {
  const { page, files } = scope;
  const { tab } = page;
  const early = prepareHead(scope, { titled: true });
  const snapshot = tab.navigating
    ? undefined
    : await takeSnapshot(page, wanted.includeHidden).catch((error) => {
        if (tab.session.ended || faultOf(error).code === 'DIALOG_OPEN') return undefined;
        throw error;
      });
  if (!snapshot) {
    const waiting = tab.navigating && !tab.dialog && !tab.session.ended && !scope.lane.approvals.held ? [LOADING] : [];
    return { head: [...(await headOf(scope)), ...notes, ...waiting] };
  }

  await refuseOutsideFiles(scope);
  const before = page.reported;
  const asChanges =
    wanted.mode === 'changes' && before?.documentId === snapshot.documentId && !wanted.query && !wanted.ref;
  const known = { ...snapshot, lines: withUnreadFrames(before?.lines ?? [], snapshot.lines) };
  const limit = wanted.saveTo === undefined ? undefined : Number.POSITIVE_INFINITY;
  const rest = () => 'observe the page, or with a query';
  const body = asChanges
    ? renderChanges(before, known, page.refs.refOf, { limit, rest })
    : whole(scope, snapshot, wanted, limit);
  noteAnnouncements(page, snapshot, wanted, body);
  const missing = noticesOfMissing(snapshot.lines, asChanges ? before.lines : [], page.refs.refOf);
  const head = [...(await headOf(scope, { title: snapshot.title, early })), ...missing, ...notes];
  const pdf = asChanges ? [] : pdfNote(tab, snapshot.lines);
  const isEmpty = !asChanges && snapshot.lines.length + pdf.length === 0 && /^https?:/.test(tab.url);
  head.push(...pdf, ...(isEmpty ? [EMPTY] : []));
  const file = wanted.saveTo !== undefined && (await files.save(wanted.saveTo, `${[...head, body].join('\n')}\n`));
  // Hidden text would otherwise count as gone in the next report.
  page.reported = wanted.includeHidden
    ? { ...known, lines: known.lines.filter(({ states }) => !/(^| )hidden$/.test(states)) }
    : known;
  return file ? { head: [...head, `saved ${quote(file, 4000)}`] } : { head, body };
}

/** A report of part of the page may leave out an announcement that is still shown, which then remains to be told. */
function noteAnnouncements(page: Page, { views }: Snapshot, { mode, query, ref, offset }: Wanted, body: string): void {
  const isWhole = mode !== 'viewport' && !query && !ref && !offset && !/^more /m.test(body);
  const seen = (text: string) => isWhole || body.includes(quote(text, 300).slice(1, -1));
  for (const injected of page.injectedScripts()) {
    const view = views.get(injected.documentId);
    if (view) page.announcements.noteSnapshot(injected, view.announcements, seen);
  }
}

function whole({ page }: CallScope, { lines }: Snapshot, { mode, query, ref, offset = 0 }: Wanted, limit?: number) {
  const render = (shown: Shown[], window: LineWindow) =>
    `page\n${renderBody(shown, page.refs.refOf, { ...window, limit })}`.trimEnd();
  const target = ref === undefined ? undefined : targetOfRef(page, ref);
  const index = target
    ? lines.findIndex(({ documentId, id }) => documentId === target.injected.documentId && id === target.id)
    : -1;
  if (target && index < 0) {
    const what = `${quote(ref ?? '', 40)} has gone, or now stands for something else`;
    throw codedError('STALE_REF', what, 'observe the page without it');
  }
  if (query?.trim()) {
    const depth = lines[index]?.depth ?? 0;
    const searched = target
      ? lines.slice(index, endOf(lines, index)).map((line) => ({ ...line, depth: line.depth - depth }))
      : lines;
    const { shown, total } = matching(searched, query, offset);
    if (shown.length === 0) return `page\n${noMatches(searched)}`;
    const body = render(shown, { rest: () => 'use a narrower query, or saveTo' });
    const next = offset + MATCHES_AT_ONCE;
    return total > next ? `${body}\nmore ${total - next} matches -- observe with this query and offset=${next}` : body;
  }
  const all = () => (mode === 'viewport' ? inViewport(lines) : lines.map((line) => ({ line })));
  const shown = target ? around(lines, index) : all();
  if (offset > 0 && offset >= shown.length) {
    throw codedError('BAD_ARGUMENT', `offset: the report has only ${shown.length} lines`, 'use a smaller one');
  }
  return render(shown, { offset });
}
