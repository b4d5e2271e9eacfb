import { codedError, ignoreCodes } from '../../../core/fault.ts';
import { count, quote } from '../../../core/text.ts';
import { pointOn } from '../page/input/aim.ts';
import { interceptChooser, pickerRefused } from '../page/input/chooser.ts';
import { locate } from '../page/input/locate.ts';
import { click } from '../page/input/pointer.ts';
import type { StepInput } from '../page/input/step-input.ts';
import type { Spot } from '../page/target.ts';
import { checkUpload, type Upload } from '../services/files/files-to-upload.ts';
import type { Handle, InjectedScript } from '../targets/injected-script.ts';
import { inputStep } from './step-handler.ts';

const PROMPT_MS = 500;
/** A click lets a page open a chooser for five seconds. */
const ACTIVATION_MS = 5000;
const LIST_MS = 10_000;
const COPY = 1;

/** Gives files or a folder to an input, to a control that opens a chooser, or to a drop zone. */
export const uploadStep = inputStep(async (input, step) => {
  const spot = await locate(input, step);
  if (!input.scope.services.capabilities.local) {
    const next = 'use a lane in a browser on this machine, or setInputFiles in a script, with a buffer';
    throw codedError('REFUSED', "a remote browser cannot read this machine's files", next);
  }
  const uploads = await Promise.all((step.values ?? []).map((path) => checkUpload(input.scope.files, path)));
  const files = uploads.map(({ file }) => file);
  const { injected, id } = spot;
  const fileInput = await injected.handle('fileInputOf', id);
  if (fileInput.objectId) return give(input, injected, fileInput, uploads);

  const opened = interceptChooser(input, 'hold');
  const held = await injected.call('holdElement', id);
  await click(input, spot);
  let chooser = await input.until(PROMPT_MS, async () => opened());
  if (!chooser && (await drop(input, { ...spot, id: held }, files))) return;
  chooser ??= await input.until(ACTIVATION_MS - PROMPT_MS, async () => opened());
  if (!chooser) {
    const what = 'the target was clicked, but opened no file chooser and takes no dropped files';
    throw codedError('NO_EFFECT', what, 'name the file input, or the control that opens its chooser');
  }
  if (!chooser.backendNodeId) throw pickerRefused();
  const owner = await input.page.injected(input.page.tab.frames.get(chooser.frameId));
  await give(input, owner, await owner.resolve(chooser.backendNodeId), uploads);
});

async function give(input: StepInput, injected: InjectedScript, fileInput: Handle, uploads: Upload[]) {
  const { label, several, folder } = await injected.call('fileInputTakes', fileInput);
  const refusal = (what: string, next: string) => codedError('BAD_ARGUMENT', `values: ${label} takes ${what}`, next);
  const [first, second] = uploads;
  const misfit = uploads.find((upload) => !!upload.folder !== folder);
  if (misfit && folder) throw refusal(`a folder, and ${quote(misfit.given, 500)} is a file`, 'name its folder');
  if (misfit) throw refusal(`files, and ${quote(misfit.given, 500)} is a folder`, 'name each file');
  if (second && (folder || !several))
    throw refusal(
      `one ${folder ? 'folder' : 'file'}, so ${quote(second.given, 500)} is too many`,
      'upload one at a time',
    );
  if (first?.folder) {
    await injected.call('watchFileInput', fileInput);
    // Chrome lists a folder only for the tab that is in front in its window.
    await input.page.tab.session.send('Page.bringToFront');
  }
  input.commit();
  const request = { objectId: fileInput.objectId, files: uploads.map(({ file }) => file) };
  await input.page.tab.interruptible(injected.session.send('DOM.setFileInputFiles', request));
  if (!first?.folder) return;

  // Chrome lists the folder only after it has answered.
  const taken = await input.until(
    LIST_MS,
    () => injected.call('filesTaken'),
    (files) => files !== undefined,
  );
  if (!taken) throw codedError('NO_EFFECT', `${label} got no file from the folder`, 'observe the page, and try again');
  const { links } = first.folder;
  if (links > 0)
    input.scope.lane.notice(
      `the page got ${count(taken, 'file')}; Chrome leaves out a folder's links, and this one has ${links}`,
    );
}

/** Drops the files only if the target accepts them, because Chrome would otherwise open them. */
async function drop(input: StepInput, spot: Spot, files: string[]): Promise<boolean> {
  const { injected } = spot;
  // The click may have opened something over it, or removed it.
  const point = await pointOn(input, spot).catch(ignoreCodes('COVERED', 'STALE_REF', 'NOT_VISIBLE'));
  if (!point) return false;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    input.send('Input.dispatchDragEvent', { type, ...point, data: { items: [], files, dragOperationsMask: COPY } });
  await input.watchEffects(injected);
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) await send(type);
  const welcome = (await injected.call('effectsSeen')).claimed.includes('dragover');
  await send(welcome ? 'drop' : 'dragCancel');
  return welcome && input.until(PROMPT_MS, async () => (await injected.call('effectsSeen')).dropped);
}
