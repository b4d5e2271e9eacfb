import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { codedError } from '../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { quote } from '../../../core/text.ts';
import type { CallScope } from '../page/call-scope.ts';
import { headOf, prepareHead } from '../page/report/head.ts';
import { refuseOutsideFiles, requireDocument } from '../page/require-document.ts';
import { locateSecrets } from '../page/screenshot/locate.ts';
import { notesOnPanes } from '../page/screenshot/panes.ts';
import { takePicture } from '../page/screenshot/picture.ts';

type Wanted = PageArguments['screenshot'];

export async function screenshot(scope: CallScope, wanted: Wanted): Promise<PageOutcome> {
  const { files, lane } = scope;
  const { format, saveTo } = wanted;
  refuseClashes(wanted);
  if (saveTo !== undefined) await files.allowed(saveTo);
  await requireDocument(scope);
  if (format === 'pdf' && (await locateSecrets(scope)).length > 0)
    throw codedError('REFUSED', 'the page shows a stored secret, which a PDF cannot mask', 'use png or jpeg');
  const taking: Promise<{ data: string; line?: string; notes?: string[] }> =
    format === 'pdf' ? print(scope) : takePicture(scope, { ...wanted, format });
  const early = prepareHead(scope);
  const { data, line, notes = [] } = await taking;
  // The page may have navigated meanwhile.
  await refuseOutsideFiles(scope);

  const unnamed = () => path.join(lane.downloads, `page-${randomBytes(4).toString('hex')}.pdf`);
  const named = saveTo ?? (format === 'pdf' ? unnamed() : undefined);
  const file = named && (await files.save(named, Buffer.from(data, 'base64')));
  const head = [...(await headOf(scope, { early })), ...(line ? [line] : []), ...notes];
  return file
    ? { head: [...head, `saved ${quote(file, 4000)}`] }
    : { head, image: { data, mimeType: `image/${format}` } };
}

async function print({ page }: CallScope) {
  const notes = await notesOnPanes(page);
  const { data } = await page.tab.interruptible(page.tab.session.send('Page.printToPDF', { printBackground: true }));
  return { data, notes };
}

function refuseClashes({ ref, fullPage, marks, format }: Wanted): void {
  const clash = (what: string) => codedError('BAD_ARGUMENT', what, 'leave one of them out');
  if (ref !== undefined && fullPage) throw clash('ref and fullPage name different parts of the page');
  if (format === 'pdf' && (ref !== undefined || marks))
    throw clash(`format "pdf" prints the whole page, without ${marks ? 'marks' : 'a ref'}`);
}
