import path from 'node:path';
import type { Dispose } from '../../../../core/emitter.ts';
import { clip } from '../../../../core/text.ts';
import type { Download, Downloads } from '../downloads/downloads.ts';
import type { ViewerSession } from './viewer-session.ts';

const MAX_NAME = 255;

/** Tells the person of each download in the lane that they see, since a screencast shows nothing of one. */
export function announceDownloads(viewer: ViewerSession, downloads: Downloads): Dispose {
  const { request, shownTab, subscriptions } = viewer;
  const tell = (text: string) => subscriptions.disposed || viewer.send({ type: 'notice', text });
  return downloads.on('began', (download) => {
    if (download.lane !== (request.lane ?? shownTab.current?.lane)) return;
    tell(`Downloading “${clip(download.name, MAX_NAME)}”…`);
    void download.ended.then(() => tell(endOf(download, request.lane !== undefined)));
  });
}

/** The file is on Pillion's machine, which need not be the person's. */
function endOf({ name, result }: Download, inHandoff: boolean): string {
  if (!result || 'problem' in result) return `The download of “${clip(name, MAX_NAME)}” failed: ${result?.problem}.`;
  return inHandoff
    ? `Downloaded “${path.basename(result.file)}” for the agent. It is on Pillion’s machine.`
    : `Downloaded to ${result.file}, on Pillion’s machine.`;
}
