// The viewer's page imports this file, so it must stay free of zod.

export const MAX_NOTE = 2000;
export const MAX_TEXT = 20_000;
export const MAX_FILES = 20;
export const MAX_FILE_MB = 100;
/** The header by which the answer to an upload gives the name that the page will see, percent-encoded. */
export const STORED_NAME = 'stored-name';
/** The longest side of a screen, in the device's pixels. */
export const MAX_SIDE = 4096;
/** The key that marks a place in VNC input. Every keyboard map has it, and neither Chrome nor pages use it. */
export const MARKER_KEY = 'Pause';
/** The height of Chrome's row of tabs, which a handoff's picture leaves out because it shows every lane's. */
export const TAB_STRIP = 40;
/** A person's activity is reported at most this often. */
export const ACTIVITY_MS = 250;
