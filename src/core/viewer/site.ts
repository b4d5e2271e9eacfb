const LOOPBACK = /^(([\w-]+\.)*localhost|127(\.\d+){3}|\[::1\])(?=$|[:/?#])/i;

/** What a person should check before typing a password: the origin, with no user name and in ASCII. */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return 'about:blank';
  const { origin, protocol, pathname } = new URL(url);
  if (origin !== 'null') return origin;
  return protocol === 'about:' ? protocol + pathname : protocol;
}

/** Whether others on the way could read what is typed there. */
export function isExposed(site: string): boolean {
  return site.startsWith('http://') && !LOOPBACK.test(site.slice('http://'.length));
}

/** The web address that a person means by what they typed, if there is one. */
export function webAddress(typed: string): string | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i.test(text);
  const address = hasScheme ? text : `${LOOPBACK.test(text) ? 'http' : 'https'}://${text}`;
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address).href : undefined;
}
