import { pathsOf } from '../../actors/paths.ts';
import { lockedFrom, lockFrom, removeLock } from '../../actors/records/read-only-lock.ts';
import { count, quote } from '../../core/text.ts';
import { type Flags, UsageError } from '../command.ts';
import { askSupervisor } from '../reach.ts';

const MAX_MINUTES = 1440;

export async function run(_: Flags, words: string[]): Promise<undefined> {
  const minutes = words.length > 0 ? minutesIn(words.join(' ')) : undefined;
  const paths = pathsOf();
  if (lockedFrom(paths) === undefined) return void console.log('Pillion is not locked.');
  if (minutes) lockFrom(paths, Date.now() + minutes * 60_000);
  else removeLock(paths);
  await askSupervisor({ verb: 'lock' });
  console.log(minutes ? `Unlocked for ${count(minutes, 'minute')}; then it locks again.` : 'Unlocked.');
}

function minutesIn(text: string): number {
  const minutes = Number(/^\s*(\d*\.?\d+)\s*(m|mins?|minutes?)?\s*$/i.exec(text)?.[1]);
  if (minutes > 0 && minutes <= MAX_MINUTES) return minutes;
  throw new UsageError(`unlock takes a number of minutes, above 0 and up to ${MAX_MINUTES}, not ${quote(text)}`);
}
