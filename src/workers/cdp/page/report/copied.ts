import { count, quote } from '../../../../core/text.ts';
import type { CallScope } from '../call-scope.ts';

const MAX_LINES = 5;
const MAX_CHARACTERS = 4000;

/** The head's lines for what a call has put on the clipboard. The last is what the clipboard holds, and gets most room. */
export async function takeCopiedLines({
  services: { recorder },
  lane,
  page,
  secrets,
  copied,
}: CallScope): Promise<string[]> {
  const texts = copied.splice(0);
  if (texts.length === 0) return [];
  // A report never shows what a password field holds, and copying it must not be a way round that.
  await recorder.notePasswords(page.tab);
  const mask = recorder.of(lane.id).maskWith(secrets);
  const lines = texts.slice(-MAX_LINES).map((text, index, { length }) => {
    const line = `copied ${quote(mask(text), index === length - 1 ? MAX_CHARACTERS : MAX_CHARACTERS / MAX_LINES)}`;
    return text ? line : `${line} -- no text, but perhaps a picture`;
  });
  const earlier = texts.length - lines.length;
  return earlier > 0 ? [`notice "the copied lines leave out ${count(earlier, 'earlier text')}"`, ...lines] : lines;
}
