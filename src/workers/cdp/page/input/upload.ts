import fs from 'node:fs/promises';
import { isNear } from '../../../../core/browser/backends.ts';
import { fault, PillionError } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';
import type { Handle, World } from '../world.ts';
import { pointOn } from './aim.ts';
import { interceptChooser } from './chooser.ts';
import { watchEffects } from './effects.ts';
import type { Hand } from './hand.ts';
import type { Spot } from './locate.ts';
import { click } from './pointer.ts';

const PROMPT_MS = 500;
/** A click lets a page open a chooser for five seconds. */
const ACTIVATION_MS = 5000;
const COPY = 1;

/** Gives files to an input, to whatever opens a chooser, or to a place that takes them by a drop. */
export async function upload(hand: Hand, spot: Spot, paths: string[]): Promise<void> {
  if (!isNear(hand.job.browser.settings.source)) {
    const next = 'use a lane in a browser on this machine, or setInputFiles in a script, with a buffer';
    throw new PillionError(fault('REFUSED', "a remote browser cannot read this machine's files", next));
  }
  const files = await Promise.all(paths.map((path) => readableFile(hand, path)));
  const { world, id } = spot;
  const input = await world.handle('fileInputOf', id);
  if (input.objectId) return give(hand, world, input, files, paths);

  const opened = interceptChooser(hand, world, 'hold');
  const held = await world.call('holdElement', id);
  await click(hand, spot);
  let chooser = await hand.until(PROMPT_MS, async () => opened());
  if (!chooser && (await drop(hand, { ...spot, id: held }, files))) return;
  chooser ??= await hand.until(ACTIVATION_MS - PROMPT_MS, async () => opened());
  if (!chooser?.backendNodeId) {
    const what = chooser
      ? 'the page asks for files through the File System Access API, which only a person can answer'
      : 'the target was clicked, but opened no file chooser and takes no dropped files';
    const next = chooser ? 'call showBrowser' : 'name the file input, or the control that opens its chooser';
    throw new PillionError(fault('NO_EFFECT', what, next));
  }
  const owner = await hand.page.world(hand.page.tab.frames.get(chooser.frameId));
  await give(hand, owner, await owner.resolve(chooser.backendNodeId), files, paths);
}

async function readableFile({ job }: Hand, given: string): Promise<string> {
  const file = await job.files.allowed(given);
  const refusal = (what: string, next: string) =>
    new PillionError(fault('BAD_ARGUMENT', `values: ${quote(given, 500)} ${what}`, next));
  const stats = await fs.stat(file).catch(() => {
    throw refusal('does not exist', `check the path, which was taken as ${quote(file, 500)}`);
  });
  if (!stats.isFile()) throw refusal(stats.isDirectory() ? 'is a folder' : 'is not a plain file', 'name each file');
  await fs.access(file, fs.constants.R_OK).catch(() => {
    throw refusal('cannot be read', 'check its permissions');
  });
  return file;
}

async function give(hand: Hand, world: World, input: Handle, files: string[], paths: string[]): Promise<void> {
  const { label, several, folder } = await world.call('fileInputTakes', input);
  if (folder)
    throw new PillionError(
      fault('BAD_ARGUMENT', `${label} takes a folder, and upload gives only files`, 'call showBrowser'),
    );
  if (files.length > 1 && !several) {
    const what = `values: ${label} takes one file, so ${quote(paths[1] ?? '', 500)} is too many`;
    throw new PillionError(fault('BAD_ARGUMENT', what, 'upload one at a time'));
  }
  hand.commit();
  await hand.page.guard(world.session.send('DOM.setFileInputFiles', { objectId: input.objectId, files }));
}

/** Says whether the place took them. Chrome would open a file that is dropped anywhere else. */
async function drop(hand: Hand, spot: Spot, files: string[]): Promise<boolean> {
  const { world } = spot;
  const point = await pointOn(hand, spot).catch((error) => {
    // The click may have opened something over it, or removed it.
    if (error instanceof PillionError && /COVERED|STALE_REF|NOT_VISIBLE/.test(error.fault.code)) return undefined;
    throw error;
  });
  if (!point) return false;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    hand.send('Input.dispatchDragEvent', { type, ...point, data: { items: [], files, dragOperationsMask: COPY } });
  await watchEffects(hand, world);
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) await send(type);
  const welcome = (await world.call('effectsSeen')).claimed.includes('dragover');
  await send(welcome ? 'drop' : 'dragCancel');
  return welcome && hand.until(PROMPT_MS, async () => (await world.call('effectsSeen')).dropped);
}
