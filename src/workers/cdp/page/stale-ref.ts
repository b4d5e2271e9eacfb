import { describeLine, describeLines } from '../../../core/description/describe.ts';
import { type Fault, fault } from '../../../core/fault.ts';
import type { Line } from '../../../core/page/line.ts';
import { ignoreInterrupted } from '../connection/errors.ts';
import type { CallScope } from './call-scope.ts';
import type { Page } from './page.ts';
import { refuseOutsideFiles } from './require-document.ts';
import { takeSnapshot } from './snapshot/snapshot.ts';

/** Among more twins than this, looking for the one that took its place would cost too much. */
const MAX_TWINS = 100;

/** Rewords a `STALE_REF` to say which of these refs is stale, why, and what has taken its place. */
export async function explainStale(scope: CallScope, given: Fault, refs: (string | undefined)[]): Promise<Fault> {
  const { page } = scope;
  const known = refs.flatMap((ref) => (ref && page.refs.lineOf(ref)) || []);
  if (given.code !== 'STALE_REF' || known.length === 0 || page.tab.navigating) return given;
  const [snapshot, allowed] = await Promise.allSettled([takeSnapshot(page), refuseOutsideFiles(scope)]);
  if (snapshot.status === 'rejected') ignoreInterrupted(snapshot.reason);
  if (snapshot.status === 'rejected' || allowed.status === 'rejected') return given;
  const { lines } = snapshot.value;
  const stale = known.find(({ line }) => !lines.some((each) => isSame(each, line)));
  return stale ? explanation(page, stale.ref, stale.line, lines) : given;
}

function explanation(page: Page, ref: string, old: Line, lines: Line[]): Fault {
  const before = page.reported?.lines ?? [];
  const index = before.findIndex((line) => isSame(line, old));
  const was = index < 0 ? describeLine(old) : describeAmongTwins(before, index);
  const now = (at: number) => `${page.refs.refOf(lines[at] ?? old)} ${describeAmongTwins(lines, at)}`;
  const stale = (cause: string, next: string) => fault('STALE_REF', `${ref} (${was}) ${cause}`, next);
  const reused = lines.findIndex(({ documentId, place }) => documentId === old.documentId && place === old.place);
  const twins = twinsOf(lines, old);
  const [twin = -1, rival] =
    twins.length > MAX_TWINS ? [] : twins.filter((at) => describeAmongTwins(lines, at) === was);
  const successor = rival === undefined ? twin : -1;
  const next = successor < 0 ? 'observe the page, or name it with target' : `if you mean ${now(successor)}, use that`;

  if (reused >= 0 && reused === successor)
    return stale('may stand for something else now, because its address or the words around it changed', next);
  if (reused >= 0) {
    const how = lines[reused]?.name === old.name ? 'was reused for something else' : 'was renamed';
    return stale(
      `${how}, and that element is now ${now(reused)}`,
      successor < 0 ? `use that only if you mean it; else ${next}` : next,
    );
  }
  if (!page.injectedScripts().some(({ documentId }) => documentId === old.documentId))
    return stale('was in a page that has since been replaced', next);
  return stale(successor < 0 ? 'has been removed or hidden' : 'has been replaced', next);
}

function describeAmongTwins(lines: Line[], index: number): string {
  const twins = twinsOf(lines, lines[index]).filter((other) => other !== index);
  return describeLines(lines, [index, ...twins.slice(0, 3)])[0] ?? '';
}

function twinsOf(lines: Line[], line: Line | undefined): number[] {
  return lines.flatMap(({ role, name }, index) => (role === line?.role && name === line.name ? index : []));
}

function isSame(a: Line, b: Line): boolean {
  return a.documentId === b.documentId && a.id === b.id;
}
