import type { Dispose } from '../../../../core/emitter.ts';
import type { Question } from '../../../../core/viewer/question.ts';
import type { Point, TabUpdate } from '../../../../core/viewer/screen.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent } from '../../targets/tab-events.ts';
import type { Questions, Settle } from './questions.ts';
import type { ViewerScripts } from './viewer-scripts.ts';

const COPY = 1;
const NO_INPUT = 'This page asks for a file in a way that cannot be passed on.';

/** The part of a `ViewerTabSession` that files need. */
interface FileReceiver {
  tab: Tab;
  session: Promise<Session>;
  scripts: ViewerScripts;
  questions: Questions;
  ask(question: Question, frameId: string, settle: Settle): void;
  emit(event: 'update', update: TabUpdate): void;
}

/** Has the viewer ask for files, because Chrome's own chooser would list the files of the wrong machine. */
export function askForFiles(tabSession: FileReceiver): Dispose[] {
  const { events, fileChooser } = tabSession.tab;
  const ask = async ({ session, frameId }: FrameEvent, several: boolean, backendNodeId: number) => {
    const { attributes = [] } = (await session.send('DOM.describeNode', { backendNodeId })).node;
    const accept = attributes.find((_, index) => index % 2 === 1 && attributes[index - 1] === 'accept') ?? '';
    tabSession.ask({ kind: 'files', several, accept: accept.slice(0, 2000) }, frameId, (files) =>
      files?.length ? session.send('DOM.setFileInputFiles', { backendNodeId, files }) : undefined,
    );
  };
  const unsubscribe = events.on('fileChooserOpened', (event) => {
    if (event.backendNodeId) ask(event, event.mode === 'selectMultiple', event.backendNodeId).catch(ignoreClosed);
    else tabSession.emit('update', { type: 'notice', text: NO_INPUT });
  });
  return [unsubscribe, fileChooser.intercept('hold')];
}

/**
 * Gives files to the chooser that is open, else to the place where they were dropped, else to the page's only file
 * input. Says why, if they have nowhere to go.
 */
export async function giveFiles(tabSession: FileReceiver, files: string[], at?: Point): Promise<string | undefined> {
  const tooMany = 'The page takes only one file here. Send one at a time.';
  const question = tabSession.questions.newest;
  if (question?.kind === 'files') {
    return files.length > 1 && !question.several ? tooMany : void tabSession.questions.answer(question.id, files);
  }
  if (at && (await drop(tabSession, files, at))) return undefined;

  const scripts = tabSession.scripts.all();
  const inputs = (await tabSession.scripts.askAll((each) => each.call('fileInputs'))).map((found) => found ?? []);
  const [several, ...others] = inputs.flat();
  const script = scripts[inputs.findIndex(({ length }) => length > 0)];
  if (!script) return 'Nothing on this page takes a file. Press the page’s own upload button, if it has one.';
  if (others.length > 0) return 'This page takes files in several places. Press the one that you mean.';
  if (files.length > 1 && !several) return tooMany;
  const { objectId } = await script.handle('firstFileInput');
  await script.session.send('DOM.setFileInputFiles', { objectId, files });
  return undefined;
}

async function drop(tabSession: FileReceiver, files: string[], at: Point): Promise<boolean> {
  const session = await tabSession.session;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    session.send('Input.dispatchDragEvent', { type, ...at, data: { items: [], files, dragOperationsMask: COPY } });
  // Some pages start listening at the first `dragover`, and accept only the second.
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) await send(type);
  const accepted = (await tabSession.scripts.askAll((each) => each.call('acceptsDrop'))).includes(true);
  await send(accepted ? 'drop' : 'dragCancel');
  return accepted;
}
