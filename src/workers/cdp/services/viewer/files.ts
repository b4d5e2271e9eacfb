import type { Point } from '../../../../core/viewer/screen.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Session } from '../../connection/session.ts';
import type { ViewerTabSession } from './viewer-tab-session.ts';

const COPY = 1;

/** Chrome's own chooser would list the files of Pillion's machine, and a screencast would not even show it. */
export function askForFiles(session: Session, tabSession: ViewerTabSession): void {
  const ask = async (frameId: string, several: boolean, backendNodeId: number) => {
    const { attributes = [] } = (await session.send('DOM.describeNode', { backendNodeId })).node;
    const accept = attributes.find((_, index) => index % 2 === 1 && attributes[index - 1] === 'accept') ?? '';
    tabSession.pose({ kind: 'files', several, accept: accept.slice(0, 2000) }, frameId, (files) =>
      files?.length ? session.send('DOM.setFileInputFiles', { backendNodeId, files }) : undefined,
    );
  };
  session.on('Page.fileChooserOpened', ({ frameId, mode, backendNodeId }) => {
    if (backendNodeId) ask(frameId, mode === 'selectMultiple', backendNodeId).catch(alreadyGone);
    else
      tabSession.emit('news', { type: 'notice', text: 'This page asks for a file in a way that cannot be passed on.' });
  });
  session.send('Page.setInterceptFileChooserDialog', { enabled: true }).catch(alreadyGone);
}

/**
 * Gives files to the chooser that is open, else to the place where they were dropped, else to the page's only file
 * input. Says why, if they have nowhere to go.
 */
export async function giveFiles(
  tabSession: ViewerTabSession,
  files: string[],
  at: Point | undefined,
): Promise<string | undefined> {
  const tooMany = 'The page takes only one file here. Send one at a time.';
  const question = tabSession.questions.newest;
  if (question?.kind === 'files') {
    return files.length > 1 && !question.several ? tooMany : void tabSession.questions.answer(question.id, files);
  }
  if (at && (await drop(tabSession, files, at))) return undefined;

  const scripts = tabSession.scripts.all();
  const inputs = await Promise.all(scripts.map(async (each) => (await each.call('fileInputs')) ?? []));
  const [several, ...others] = inputs.flat();
  const script = scripts[inputs.findIndex(({ length }) => length > 0)];
  if (!script) return 'Nothing on this page takes a file. Press the page’s own upload button, if it has one.';
  if (others.length > 0) return 'This page takes files in several places. Press the one that you mean.';
  if (files.length > 1 && !several) return tooMany;
  await script.session.send('DOM.setFileInputFiles', { objectId: await script.handle('firstFileInput'), files });
  return undefined;
}

async function drop(tabSession: ViewerTabSession, files: string[], at: Point): Promise<boolean> {
  const session = await tabSession.session;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    session.send('Input.dispatchDragEvent', { type, ...at, data: { items: [], files, dragOperationsMask: COPY } });
  // A page that wakes up at the first of these accepts only a later one.
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) await send(type);
  const welcome = (await Promise.all(tabSession.scripts.all().map((each) => each.call('welcomesDrop')))).includes(true);
  await send(welcome ? 'drop' : 'dragCancel');
  return welcome;
}
