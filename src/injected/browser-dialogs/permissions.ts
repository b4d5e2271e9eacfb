import type { Permission } from '../../core/browser/page-message.ts';
import type { Installation } from './installation.ts';

type PositionArguments = [PositionCallback, PositionErrorCallback?, PositionOptions?];
type Handle = { queryPermission(options: unknown): Promise<PermissionState> };

/** The functions that reject when their permission is denied. */
const REJECTING: Record<string, Permission> = {
  'PushManager.prototype.subscribe': 'notifications',
  'Clipboard.prototype.read': 'clipboard-read',
  'Clipboard.prototype.readText': 'clipboard-read',
  'Navigator.prototype.requestMIDIAccess': 'midi',
  getScreenDetails: 'window-management',
  queryLocalFonts: 'local-fonts',
};

const query = navigator.permissions.query.bind(navigator.permissions);

/** Refuses each permission that has not been granted. Chrome never hears of the request, so it remembers nothing. */
export function refusePermissions(page: Installation): void {
  const isGranted = async (name: Permission, state = stateOf(name)) => {
    const granted = (await state) === 'granted';
    if (!granted) page.send('permission', name);
    return granted;
  };
  const granted = (...names: Permission[]) =>
    page.pending(Promise.all(names.map((name) => isGranted(name)))).then((answers) => answers.every(Boolean));
  const reject = () => Promise.reject(new DOMException('Permission denied', 'NotAllowedError'));

  for (const [path, name] of Object.entries(REJECTING))
    page.wrap(path, async (original) => ((await granted(name)) ? original() : reject()));
  page.wrap<[MediaStreamConstraints?]>('MediaDevices.prototype.getUserMedia', async (original, [wanted]) => {
    const names = [wanted?.video ? (['camera'] as const) : [], wanted?.audio ? (['microphone'] as const) : []];
    return (await granted(...names.flat())) ? original() : reject();
  });
  page.wrap<[NotificationPermissionCallback?]>('Notification.requestPermission', async (original, [callback]) => {
    if (await granted('notifications')) return original();
    callback?.('denied');
    return 'denied';
  });
  page.wrap('IdleDetector.requestPermission', async (original) =>
    (await granted('idle-detection')) ? original() : 'denied',
  );
  page.wrap<unknown[], Handle>('FileSystemHandle.prototype.requestPermission', async (_, [options], handle) =>
    (await page.pending(isGranted('file-system', handle.queryPermission(options)))) ? 'granted' : 'denied',
  );
  page.wrap<unknown[], EventTarget>('webkitSpeechRecognition.prototype.start', (original, [track], recognition) => {
    if (track) return original();
    return void granted('microphone').then((yes) => {
      if (yes) return original();
      recognition.dispatchEvent(Object.assign(new Event('error'), { error: 'not-allowed' }));
      return recognition.dispatchEvent(new Event('end'));
    });
  });
  refuseGeolocation(page, () => granted('geolocation'));
}

/** A browser that does not know a permission's name has no prompt for it either. */
function stateOf(name: Permission): Promise<PermissionState> {
  return query({ name: name as PermissionName }).then(
    ({ state }) => state,
    () => 'granted',
  );
}

function refuseGeolocation(page: Installation, granted: () => Promise<boolean>): void {
  const denial = () =>
    Object.create(GeolocationPositionError.prototype, {
      code: { value: GeolocationPositionError.PERMISSION_DENIED },
      message: { value: 'User denied Geolocation' },
    });
  page.wrap<PositionArguments>('Geolocation.prototype.getCurrentPosition', (original, [, onError]) => {
    void granted().then((yes) => (yes ? original() : onError?.(denial())));
  });

  // A watch needs its id before the permission is known, so it gets one that stands for Chrome's.
  const watches = new Map<number, unknown>();
  const { clearWatch } = Geolocation.prototype;
  let lastId = 1_000_000;
  page.wrap<PositionArguments>('Geolocation.prototype.watchPosition', (original, [, onError]) => {
    const id = ++lastId;
    watches.set(id, undefined);
    void granted().then((yes) => watches.has(id) && (yes ? watches.set(id, original()) : onError?.(denial())));
    return id;
  });
  page.wrap<[number]>('Geolocation.prototype.clearWatch', (_, [id], geolocation) => {
    Reflect.apply(clearWatch, geolocation, [watches.get(id) ?? id]);
    watches.delete(id);
  });
}
