import fs from 'node:fs/promises';
import { alreadyGone } from '../../../core/within.ts';
import type { Browser } from '../browser.ts';
import { downloadDeed } from './deeds.ts';

/** Lets each lane's guards see what its tabs do by themselves. */
export function guardLanes({ tabs, lanes, downloads, connection: { root } }: Browser): void {
  tabs.on('opened', (tab) => {
    const lane = lanes.get(tab.lane);
    if (lane?.jar?.spec.fence) lane.refusals.follow(tab, lane.jar);
  });

  const refused = new Set<string>();
  downloads.admits = ({ guid, url, suggestedFilename, frameId }) => {
    const tab = tabs.withFrame(frameId);
    const lane = lanes.get(tab?.lane ?? '');
    if (!lane?.approvals.needs('download') || lane.approvals.admits(downloadDeed(url, suggestedFilename))) return true;
    refused.add(guid);
    lane
      .context()
      .then((browserContextId) => root.send('Browser.cancelDownload', { guid, browserContextId }))
      .catch(alreadyGone);
    return false;
  };
  // A small file is whole before it can be cancelled.
  root.on('Browser.downloadProgress', ({ guid, state, filePath }) => {
    if (state !== 'inProgress' && refused.delete(guid) && filePath) fs.rm(filePath).catch(alreadyGone);
  });
}
