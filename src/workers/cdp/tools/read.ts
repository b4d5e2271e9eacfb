import { randomBytes } from 'node:crypto';
import { codedError, faultOf } from '../../../core/fault.ts';
import { rawText } from '../../../core/page/content.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { count, quote } from '../../../core/text.ts';
import type { CallScope } from '../page/call-scope.ts';
import { fillPdfs } from '../page/pdf/content.ts';
import { omitAddresses } from '../page/reading/addresses.ts';
import { startCollecting } from '../page/reading/collect.ts';
import { type Gathered, gather } from '../page/reading/gather.ts';
import { toBlocks } from '../page/reading/markdown.ts';
import { fence, matchesFrom, wholeFrom } from '../page/reading/window.ts';
import { headOf } from '../page/report/head.ts';
import { refuseOutsideFiles, requireDocument } from '../page/require-document.ts';
import { BODY_LIMIT } from '../page/snapshot/body.ts';
import { targetOfRef } from '../page/target.ts';

type Wanted = PageArguments['read'];

/** The limit for head and body together. It leaves room for a handoff's note, so the fence is never cut. */
const ROOM = 19_000;
/** The room for the fence and the line after it. */
const FRAMING = 150;
const MIN_BODY = 1000;

export async function read(scope: CallScope, wanted: Wanted): Promise<PageOutcome> {
  const { format, selector, query, offset = 0, saveTo } = wanted;
  const gathered = await gatherWanted(scope, wanted).catch((error) => {
    if (faultOf(error).code !== 'DIALOG_OPEN') throw error;
  });
  if (!gathered) return { head: await headOf(scope) };
  const { contents, title, matches, unreadable } = gathered;
  const plain = format !== 'markdown';
  const pdfs = await fillPdfs(scope, contents);
  const omitted = plain || query?.trim() || saveTo !== undefined ? [] : omitAddresses(contents);
  const blocks = format === 'html' ? [{ text: rawText(contents).trimEnd() }] : toBlocks(contents, plain);
  if (selector !== undefined) requireMatch(selector, matches, blocks.length > 0);
  const from = saveTo === undefined ? offset : 0;
  const window = query?.trim() ? matchesFrom(blocks, plain, from, query) : wholeFrom(blocks, plain, from);

  const file = saveTo && (await scope.files.save(saveTo, `${window(Number.POSITIVE_INFINITY).text}\n`));
  const head = [
    ...(await headOf(scope, wanted.ref === undefined ? { title } : {})),
    ...(unreadable ? [`unreadable ${count(unreadable, 'frame')}`] : []),
    ...new Set(gathered.notices),
    ...pdfs,
    ...omitted,
  ];
  if (file) return { head: [...head, `saved ${quote(file, 4000)}`] };
  const { text, more } = window(Math.max(MIN_BODY, Math.min(BODY_LIMIT, ROOM - head.join('\n').length) - FRAMING));
  const fenced = fence(text.replace(/\n{1,2}$/, ''), () => randomBytes(4).toString('hex'));
  return { head, body: more ? `${fenced}\n${more}` : fenced };
}

async function gatherWanted(
  scope: CallScope,
  { format, ref, selector, query, saveTo, offset = 0 }: Wanted,
): Promise<Gathered> {
  const { page } = scope;
  await requireDocument(scope);
  const wanted = { html: format === 'html', selector };
  const needsAll = saveTo !== undefined || query?.trim();
  const collecting = startCollecting(needsAll ? null : offset + BODY_LIMIT, scope.signal);
  const target = ref === undefined ? undefined : targetOfRef(page, ref);
  const gathered = target
    ? await gather(page, target.injected, { ...wanted, id: target.id }, collecting)
    : await page.onCurrentDocument(async (main) => gather(page, await page.injected(main), wanted, collecting));
  // The page may have navigated while it was being read.
  await refuseOutsideFiles(scope);
  return gathered;
}

function requireMatch(selector: string, matches: number, shown: boolean): void {
  if (matches === 0)
    throw codedError('NOT_FOUND', `nothing matches ${quote(selector)}`, 'read without it, or wait for it first');
  if (shown) return;
  const what = `${quote(selector)} matches ${count(matches, 'element')} with nothing that a person can see`;
  throw codedError('NOT_VISIBLE', what, 'use format "html" for the markup');
}
