import type { Protocol } from 'devtools-protocol';
import type { Area } from '../../../../core/logins/site-data.ts';
import { ignoreClosed, ignoreRefused } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';

interface Listeners {
  changed(area: Area): void;
  /** If this is given, a page does not load until it has settled. */
  beforePage?(origin: string, alreadyLoaded: boolean): Promise<void>;
}

const LOCAL_STORAGE_EVENTS = [
  'DOMStorage.domStorageItemAdded',
  'DOMStorage.domStorageItemUpdated',
  'DOMStorage.domStorageItemRemoved',
  'DOMStorage.domStorageItemsCleared',
] as const;

/** Reports the changes to the storage of a tab's pages. It uses a session of its own, since each has only one `Fetch`. */
export async function followStorage(tab: Tab, { changed, beforePage }: Listeners): Promise<void> {
  const session = await tab.openSession();
  const tracked = new Set<string>();
  const report = (kind: string, storageKey = '') => changed(`${kind} ${storageKey.replace(/\/$/, '')}` as Area);

  const followLocalStorage = (each: Session) => {
    const onChange = ({ storageId }: { storageId: Protocol.DOMStorage.StorageId }) =>
      storageId.isLocalStorage && report('localStorage', storageId.storageKey);
    for (const event of LOCAL_STORAGE_EVENTS) each.on(event, onChange);
    each.post('DOMStorage.enable');
  };
  for (const each of [session, ...tab.frameSessions().slice(1)]) followLocalStorage(each);
  tab.events.on('sessionAttached', (each) => each.isWorker || followLocalStorage(each));
  for (const event of ['Storage.indexedDBContentUpdated', 'Storage.indexedDBListUpdated'] as const)
    session.on(event, ({ storageKey }) => report('indexedDB', storageKey));

  const track = async (origin: string) => {
    if (tracked.has(origin)) return;
    // Chrome refuses this while the tab has crashed, and the next page tries again.
    const tracking = session.send('Storage.trackIndexedDBForStorageKey', { storageKey: `${origin}/` });
    if (await tracking.catch(ignoreRefused)) tracked.add(origin);
  };
  const meet = async (frameId: string, url: string, alreadyLoaded = false) => {
    const origin = originOf(tab, frameId, url);
    if (!origin) return;
    // A page that runs may write while its storage is being read, so its tracking must not wait for that.
    await Promise.all([alreadyLoaded && track(origin), beforePage?.(origin, alreadyLoaded)]);
    await track(origin);
  };
  // A page that was open already, or that came from a cache, made no request that could be held.
  const meetLate = ({ frameId }: { frameId: string }) => {
    const url = tab.frames.get(frameId)?.url ?? '';
    if (!tracked.has(originOf(tab, frameId, url) ?? '')) meet(frameId, url, true).catch(ignoreClosed);
  };
  for (const { id } of tab.frames.all()) meetLate({ frameId: id });
  tab.events.on('frameNavigated', meetLate);
  tab.events.on('frameFound', meetLate);

  if (!beforePage) return;
  session.on('Fetch.requestPaused', async ({ requestId, frameId, request }) => {
    await meet(frameId, request.url).catch(ignoreClosed);
    session.post('Fetch.continueRequest', { requestId });
  });
  session.post('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
}

/** The origin whose storage a frame's page uses. A frame from another site has none: Chrome gives it a separate one. */
function originOf(tab: Tab, frameId: string, address: string): string | undefined {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  // Two labels may be less than a site, as in co.uk. The only cost is a copy that is not used.
  const ending = (host = '') => host.split('.').slice(-2).join('.');
  return frameId === tab.targetId || ending(url.hostname) === ending(URL.parse(tab.url)?.hostname)
    ? url.origin
    : undefined;
}
