import type { Point } from '../../../core/viewer/screen.ts';
import { alreadyGone } from '../../../core/within.ts';
import type { Session } from '../connection/session.ts';
import type { Escort } from './escort.ts';

const COPY = 1;

/** Chrome's own chooser would list the files of Pillion's machine, and a screencast would not even show it. */
export function askForFiles(session: Session, escort: Escort): void {
  const ask = async (frameId: string, several: boolean, backendNodeId: number) => {
    const { attributes = [] } = (await session.send('DOM.describeNode', { backendNodeId })).node;
    const accept = attributes.find((_, index) => index % 2 === 1 && attributes[index - 1] === 'accept') ?? '';
    escort.pose({ kind: 'files', several, accept: accept.slice(0, 2000) }, frameId, (files) =>
      files?.length ? session.send('DOM.setFileInputFiles', { backendNodeId, files }) : undefined,
    );
  };
  session.on('Page.fileChooserOpened', ({ frameId, mode, backendNodeId }) => {
    if (backendNodeId) ask(frameId, mode === 'selectMultiple', backendNodeId).catch(alreadyGone);
    else escort.emit('news', { type: 'notice', text: 'This page asks for a file in a way that cannot be passed on.' });
  });
  session.send('Page.setInterceptFileChooserDialog', { enabled: true }).catch(alreadyGone);
}

/**
 * Gives files to the chooser that is open, else to the place where they were dropped, else to the page's only file
 * input. Says why, if they have nowhere to go.
 */
export async function giveFiles(escort: Escort, files: string[], at: Point | undefined): Promise<string | undefined> {
  const tooMany = 'The page takes only one file here. Send one at a time.';
  const question = escort.questions.newest;
  if (question?.kind === 'files') {
    return files.length > 1 && !question.several ? tooMany : void escort.questions.answer(question.id, files);
  }
  if (at && (await drop(escort, files, at))) return undefined;

  const companions = escort.companions.all();
  const inputs = await Promise.all(companions.map(async (each) => (await each.call('fileInputs')) ?? []));
  const [several, ...others] = inputs.flat();
  const companion = companions[inputs.findIndex(({ length }) => length > 0)];
  if (!companion) return 'Nothing on this page takes a file. Press the page’s own upload button, if it has one.';
  if (others.length > 0) return 'This page takes files in several places. Press the one that you mean.';
  if (files.length > 1 && !several) return tooMany;
  await companion.session.send('DOM.setFileInputFiles', { objectId: await companion.handle('firstFileInput'), files });
  return undefined;
}

async function drop(escort: Escort, files: string[], at: Point): Promise<boolean> {
  const session = await escort.session;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    session.send('Input.dispatchDragEvent', { type, ...at, data: { items: [], files, dragOperationsMask: COPY } });
  // A page that wakes up at the first of these accepts only a later one.
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) await send(type);
  const welcome = (await Promise.all(escort.companions.all().map((each) => each.call('welcomesDrop')))).includes(true);
  await send(welcome ? 'drop' : 'dragCancel');
  return welcome;
}
