import { afterPage } from '../viewer/subscription.ts';
import type { Installation } from './installation.ts';

const MAX_COPIED = 100_000;

/** Reports what this document writes to the clipboard. The clipboard itself is never read, since all lanes share it. */
export function reportCopies(page: Installation): void {
  const report = (text: string) => page.send('copied', text.slice(0, MAX_COPIED));
  for (const name of ['copy', 'cut']) {
    page.listen(name, (event) => {
      if (!event.isTrusted || !(event instanceof ClipboardEvent)) return;
      afterPage(event, () => {
        const { defaultPrevented, clipboardData: data } = event;
        const text = defaultPrevented ? data?.getData('text/plain') || data?.getData('text/html') : `${getSelection()}`;
        if (text) report(text);
      });
    });
  }
  page.wrap('Clipboard.prototype.writeText', (original, [text]) =>
    page.pending(Promise.resolve(original()).then(() => report(String(text)))),
  );
  page.wrap<[ClipboardItem[]]>('Clipboard.prototype.write', (original, [items]) =>
    page.pending(Promise.resolve(original()).then(async () => report(await textOf(items[0])))),
  );
}

/** Gives no text for an item that holds none, such as a picture. */
async function textOf(item: ClipboardItem | undefined): Promise<string> {
  const type = ['text/plain', 'text/html'].find((each) => item?.types.includes(each));
  return item && type ? (await item.getType(type)).text() : '';
}
