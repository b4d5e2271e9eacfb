import { openViewer } from '../open-viewer.ts';

export const run = () => openViewer('show', ' Press Done there, or run `pillion hide`, when you have finished.');
