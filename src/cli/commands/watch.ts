import { openViewer } from '../open-viewer.ts';

export const run = () => openViewer('watch');
