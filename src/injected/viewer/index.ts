// The entry of the viewer's separate bundle, for as long as the worker loads that one.

import * as viewer from './join.ts';

export { offerPaste as takesPaste } from './clipboard.ts';
export { acceptsDrop as welcomesDrop, fileInputs, firstFileInput } from './files.ts';
export { viewportCorner as corner } from './join.ts';
export { answerPicker as choose } from './pickers.ts';

export const join = () => viewer.joinViewer(0);
export const joinScreencast = () => viewer.joinScreencast(0);
export const muffle = () => viewer.suppressPopups(0);
export const leave = () => viewer.leaveViewer(0);

export async function nextReports() {
  const reports = await viewer.nextViewerReports(0);
  return reports.length > 0 ? reports : new Promise<never>(() => {});
}
