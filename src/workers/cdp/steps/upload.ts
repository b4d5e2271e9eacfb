import fs from 'node:fs/promises';
import { codedError, ignoreCodes } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import { pointOn } from '../page/input/aim.ts';
import { interceptChooser } from '../page/input/chooser.ts';
import { locate } from '../page/input/locate.ts';
import { click } from '../page/input/pointer.ts';
import type { StepInput } from '../page/input/step-input.ts';
import type { Spot } from '../page/target.ts';
import type { Handle, InjectedScript } from '../targets/injected-script.ts';
import { inputStep } from './step-handler.ts';

const PROMPT_MS = 500;
/** A click lets a page open a chooser for five seconds. */
const ACTIVATION_MS = 5000;
const COPY = 1;

/** Gives files to an input, to a control that opens a chooser, or to a drop zone. */
export const uploadStep = inputStep(async (input, step) => {
  const spot = await locate(input, step);
  const paths = step.values ?? [];
  if (!input.scope.services.capabilities.local) {
    const next = 'use a lane in a browser on this machine, or setInputFiles in a script, with a buffer';
    throw codedError('REFUSED', "a remote browser cannot read this machine's files", next);
  }
  const files = await Promise.all(paths.map((path) => readableFile(input, path)));
  const { injected, id } = spot;
  const fileInput = await injected.handle('fileInputOf', id);
  if (fileInput.objectId) return give(input, injected, fileInput, files, paths);

  const opened = interceptChooser(input, 'hold');
  const held = await injected.call('holdElement', id);
  await click(input, spot);
  let chooser = await input.until(PROMPT_MS, async () => opened());
  if (!chooser && (await drop(input, { ...spot, id: held }, files))) return;
  chooser ??= await input.until(ACTIVATION_MS - PROMPT_MS, async () => opened());
  if (!chooser?.backendNodeId) {
    const what = chooser
      ? 'the page asks for files through the File System Access API, which only a person can answer'
      : 'the target was clicked, but opened no file chooser and takes no dropped files';
    const next = chooser ? 'call showBrowser' : 'name the file input, or the control that opens its chooser';
    throw codedError('NO_EFFECT', what, next);
  }
  const owner = await input.page.injected(input.page.tab.frames.get(chooser.frameId));
  await give(input, owner, await owner.resolve(chooser.backendNodeId), files, paths);
});

async function readableFile({ scope }: StepInput, given: string): Promise<string> {
  const file = await scope.files.allowed(given);
  const refusal = (what: string, next: string) =>
    codedError('BAD_ARGUMENT', `values: ${quote(given, 500)} ${what}`, next);
  const stats = await fs.stat(file).catch(() => {
    throw refusal('does not exist', `check the path, which was taken as ${quote(file, 500)}`);
  });
  if (!stats.isFile()) throw refusal(stats.isDirectory() ? 'is a folder' : 'is not a plain file', 'name each file');
  await fs.access(file, fs.constants.R_OK).catch(() => {
    throw refusal('cannot be read', 'check its permissions');
  });
  return file;
}

async function give(input: StepInput, injected: InjectedScript, fileInput: Handle, files: string[], paths: string[]) {
  const { label, several, folder } = await injected.call('fileInputTakes', fileInput);
  if (folder)
    throw codedError('BAD_ARGUMENT', `${label} takes a folder, and upload gives only files`, 'call showBrowser');
  if (files.length > 1 && !several) {
    const what = `values: ${label} takes one file, so ${quote(paths[1] ?? '', 500)} is too many`;
    throw codedError('BAD_ARGUMENT', what, 'upload one at a time');
  }
  input.commit();
  const { objectId } = fileInput;
  await input.page.tab.interruptible(injected.session.send('DOM.setFileInputFiles', { objectId, files }));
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
