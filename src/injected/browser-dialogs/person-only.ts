import type { PageMessages } from '../../core/browser/page-message.ts';
import type { Installation } from './installation.ts';

type Dialog = PageMessages['dialog'];
type CredentialOptions = { mediation?: string; publicKey?: object; digital?: object; identity?: { mode?: string } };

/** The functions that open a dialog, and the name of the error with which each rejects when it is cancelled. */
const REJECTING: Record<string, [Dialog, error: string]> = {
  'USB.prototype.requestDevice': ['usb', 'NotFoundError'],
  'Serial.prototype.requestPort': ['serial', 'NotFoundError'],
  'Bluetooth.prototype.requestDevice': ['bluetooth', 'NotFoundError'],
  'MediaDevices.prototype.getDisplayMedia': ['screen', 'NotAllowedError'],
  'PaymentRequest.prototype.show': ['payment', 'AbortError'],
  'Navigator.prototype.share': ['share', 'AbortError'],
  'Navigator.prototype.install': ['install', 'AbortError'],
  'BeforeInstallPromptEvent.prototype.prompt': ['install', 'NotAllowedError'],
  'PresentationRequest.prototype.start': ['cast', 'NotAllowedError'],
  'RemotePlayback.prototype.prompt': ['cast', 'NotAllowedError'],
  'EyeDropper.prototype.open': ['eyeDropper', 'AbortError'],
};

/** Answers each dialog that only the person could use as Chrome does when they cancel it. */
export function refusePersonOnly(page: Installation): void {
  const cancel = (dialog: Dialog, error: string) => {
    page.send('dialog', dialog);
    return Promise.reject(new DOMException('The request was cancelled.', error));
  };
  for (const [path, [dialog, error]] of Object.entries(REJECTING)) page.wrap(path, () => cancel(dialog, error));
  page.wrap('HID.prototype.requestDevice', async () => {
    page.send('dialog', 'hid');
    return [];
  });
  page.wrap('Navigator.prototype.registerProtocolHandler', () => page.send('dialog', 'protocolHandler'));
  for (const name of ['get', 'create']) {
    page.wrap<[CredentialOptions?]>(`CredentialsContainer.prototype.${name}`, (original, [options]) => {
      const dialog = dialogFor(options ?? {});
      return dialog ? cancel(dialog, 'NotAllowedError') : original();
    });
  }
}

/** Many sign-in pages make a conditional request as they load. It only adds to autofill, and opens nothing. */
function dialogFor({ mediation, publicKey, digital, identity }: CredentialOptions): Dialog | undefined {
  if (mediation === 'conditional' || mediation === 'silent') return undefined;
  if (publicKey) return 'passkey';
  return digital || identity?.mode === 'active' ? 'identity' : undefined;
}
