import { type LaneId, ORPHAN } from '../tabs.ts';
import { isNear, type Source } from './backends.ts';

/** All that Pillion does differently in a browser that is someone else's. */
export interface Manners {
  /** The lane that gets the pages and downloads which no lane asked for. With none, they are never touched. */
  strays?: LaneId;
  /** Chrome exits with its last tab, so Pillion keeps one open. */
  keepsOpen: boolean;
  /** Each tab gets a window of its own: a popup that opened in someone else's would cover what they are doing. */
  windowForEachTab: boolean;
  /** Whether Pillion chooses where downloads go. If not, they go where the browser's owner chose. */
  directsDownloads: { ofProfile: boolean; ofJars: boolean };
  /** Whether a file that the browser has saved can be read from here. */
  sharesFiles: boolean;
}

export function mannersIn(source: Source): Manners {
  const own = source === 'own';
  return {
    strays: own ? ORPHAN : undefined,
    keepsOpen: own,
    windowForEachTab: !own,
    directsDownloads: { ofProfile: own, ofJars: isNear(source) },
    sharesFiles: isNear(source),
  };
}
