/** The schemes that Chrome and the browsers built on it load themselves. */
const OWN_SCHEMES =
  /^(https?|wss?|file|filesystem|blob|data|about|javascript|view-source|devtools|isolated-app|chrome(-[a-z]+)?|edge|brave)$/;

/** The folder in the state folder that holds Pillion's `xdg-settings`, and a file for each scheme that it may let pass. */
export const PROTOCOLS_FOLDER = 'protocols';

/** The scheme of an address that Chrome would hand to another application, such as `mailto` or `zoommtg`. */
export function externalSchemeOf(url: string): string | undefined {
  const scheme = /^([a-z][a-z\d+.-]*):/.exec(url)?.[1];
  return scheme === undefined || OWN_SCHEMES.test(scheme) ? undefined : scheme;
}
