/** The members of Chrome's `pdf-viewer` element that its own Download button uses. */
interface Viewer extends Element {
  loadState_?: 'loading' | 'success' | 'failed';
  showPasswordDialog_?: boolean;
  hasEdits_?: boolean;
  currentController?: {
    getSaveDataBlock?(
      type: string | number,
      offset: number,
      size: number,
    ): Promise<{ dataToSave: ArrayBuffer; totalFileSize: number }>;
  };
}

export type ViewerRefusal = 'loading' | 'password' | 'damaged' | 'large' | 'unsupported';

/** Runs in the frame of Chrome's PDF viewer, and gives the file that it shows. It is sent as text, so it stands alone. */
export async function shownFile(maxBytes: number): Promise<Blob | ViewerRefusal> {
  const viewer = document.querySelector<Viewer>('pdf-viewer');
  const controller = viewer?.currentController;
  if (!viewer || !controller) return 'loading';
  if (viewer.showPasswordDialog_) return 'password';
  if (viewer.loadState_ === 'failed') return 'damaged';
  if (viewer.loadState_ === 'loading') return 'loading';
  if (!controller.getSaveDataBlock) return 'unsupported';

  // Older viewers number the kinds of saving.
  const { chrome } = window as { chrome?: { pdfViewerPrivate?: { SaveRequestType?: Record<string, string> } } };
  const { ORIGINAL = 1, EDITED = 2 } = chrome?.pdfViewerPrivate?.SaveRequestType ?? {};
  const type = viewer.hasEdits_ ? EDITED : ORIGINAL;
  const first = await controller.getSaveDataBlock(type, 0, 0);
  const [blocks, total, blockSize] = [[first.dataToSave], first.totalFileSize, first.dataToSave.byteLength];
  if (total > maxBytes) return 'large';
  if (blockSize === 0) return 'damaged';
  for (let offset = blockSize; offset < total; offset += blockSize)
    blocks.push((await controller.getSaveDataBlock(type, offset, Math.min(blockSize, total - offset))).dataToSave);
  return new Blob(blocks);
}

export function isEdited(): boolean {
  return document.querySelector<Viewer>('pdf-viewer')?.hasEdits_ === true;
}
