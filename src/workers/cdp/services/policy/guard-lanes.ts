import fs from 'node:fs/promises';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import { downloadRequest } from './confirmation-requests.ts';

/** Lets each lane's guards see what its tabs do by themselves. */
export function guardLanes({ tabs, lanes, contexts, downloads, connection: { root } }: Browser): void {
  tabs.on('opened', (tab) => {
    const lane = lanes.get(tab.lane);
    if (lane?.jar?.spec.fence) lane.refusals.follow(tab, lane.jar);
    if (!contexts.fences(tab.context)) return;
    // Chrome opens a dropped file that the page does not take, and a local page can frame any other file.
    const closeIfLocal = ({ frame }: { frame: Protocol.Page.Frame }) => {
      if (!frame.url.startsWith('file:')) return;
      lane?.notice(`${tab.id} was closed: it showed a local file, which this lane does not open`);
      void tabs.close([tab]);
    };
    tab.session.on('Page.frameNavigated', closeIfLocal);
    // Such a tab names no opener, so its page can arrive while its lane is still being looked for.
    tab.session.send('Page.getFrameTree').then(({ frameTree }) => closeIfLocal(frameTree), alreadyGone);
  });

  const refused = new Set<string>();
  downloads.admits = ({ guid, url, suggestedFilename, frameId }) => {
    const tab = tabs.withFrame(frameId);
    const lane = lanes.get(tab?.lane ?? '');
    if (!lane?.approvals.needs('download') || lane.approvals.admits(downloadRequest(url, suggestedFilename)))
      return true;
    refused.add(guid);
    lane
      .context()
      .then((browserContextId) => root.send('Browser.cancelDownload', { guid, browserContextId }))
      .catch(alreadyGone);
    return false;
  };
  // A small file is whole before it can be cancelled.
  root.on('Browser.downloadProgress', ({ guid, state, filePath }) => {
    if (state !== 'inProgress' && refused.delete(guid))
      fs.rm(filePath ?? path.join(downloads.incoming, guid)).catch(alreadyGone);
  });
}
