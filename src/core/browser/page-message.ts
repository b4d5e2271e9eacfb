// The contract between the script in a page's own world (injected/browser-dialogs) and the CDP worker.

/** The dialogs of Chrome's that only the person can answer, each with the words by which a reply names it. */
export const PERSON_ONLY = {
  usb: "Chrome's USB device chooser",
  hid: "Chrome's HID device chooser",
  serial: "Chrome's serial port chooser",
  bluetooth: "Chrome's Bluetooth device chooser",
  screen: "Chrome's screen sharing dialog",
  passkey: "Chrome's passkey or security key dialog",
  identity: "Chrome's account or identity dialog",
  payment: "Chrome's payment dialog",
  share: 'the share dialog',
  protocolHandler: "Chrome's prompt to register a protocol handler",
  install: "Chrome's dialog to install an app",
  cast: "Chrome's cast dialog",
  eyeDropper: "Chrome's eye dropper",
} as const;

/** The names are those of the Permissions API, which has none for the last. */
export const PERMISSIONS = [
  'geolocation',
  'notifications',
  'camera',
  'microphone',
  'clipboard-read',
  'midi',
  'idle-detection',
  'window-management',
  'local-fonts',
  'file-system',
] as const;

export type Permission = (typeof PERMISSIONS)[number];

/** The kinds of message, and the detail that each carries. */
export interface PageMessages {
  dialog: keyof typeof PERSON_ONLY;
  permission: Permission;
  /** The address of the document, if it is not the top one. */
  print: string;
  /** The address that was meant for another application. */
  application: string;
  /** The name that the page suggested. */
  savePicker: string;
  copied: string;
  /** A message may follow once Chrome has answered the page. The detail pairs the two. */
  pending: string;
  answered: string;
}
