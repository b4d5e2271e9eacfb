import type { Protocol } from 'devtools-protocol';
import { codedError, type PillionError } from '../../../../core/fault.ts';
import type { ChooserMode } from '../../targets/file-chooser.ts';
import type { StepInput } from './step-input.ts';

type Chooser = Protocol.Page.FileChooserOpenedEvent;

/** Keeps the system's file chooser from opening. The returned function gives the page's request, if any. */
export function interceptChooser(input: StepInput, mode: ChooserMode): () => Chooser | undefined {
  input.check();
  input.page.interceptChooser(mode);
  let opened: Chooser | undefined;
  input.subscriptions.defer(input.page.tab.events.on('fileChooserOpened', (chooser) => (opened = chooser)));
  return () => opened;
}

/** Does a click or a key press, and fails if that opens a file chooser, which nobody would see. */
export async function refusingChooser(input: StepInput, work: () => Promise<void>): Promise<void> {
  const opened = interceptChooser(input, 'cancel');
  await work();
  const chooser = opened();
  if (!chooser) return;
  if (!chooser.backendNodeId) throw pickerRefused();
  throw codedError(
    'NO_EFFECT',
    'that opens a file chooser, which was closed',
    'use the step upload on the same target',
  );
}

/** CDP can give files only to an input, and `showOpenFilePicker` and `showDirectoryPicker` have none. */
export function pickerRefused(): PillionError {
  return codedError(
    'NO_EFFECT',
    'that opens a file picker of the File System Access API, which no step can answer, so it was cancelled',
    "give the files to the page's drop zone or file input, if it has one; otherwise it needs the person, in Chrome's own window (showBrowser)",
  );
}
