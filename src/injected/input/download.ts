/** Saves a `blob:` or `data:` address, which only the document that made it can read. */
export function downloadHere(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}
