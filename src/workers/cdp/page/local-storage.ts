import { codedError, messageOf } from '../../../core/fault.ts';
import type { Change } from '../../../core/logins/site-data.ts';
import { quote } from '../../../core/text.ts';
import type { Items } from '../services/contexts/storage-state.ts';
import type { CallScope } from './call-scope.ts';

/** `withDatabases` counts the origins that also have IndexedDB. */
export async function readLocalStorage(scope: CallScope, origins: string[]) {
  const found: { origin: string; localStorage: Items }[] = [];
  let withDatabases = 0;
  const { pages } = scope.services.logins;
  await forEachOrigin(scope, origins, async (context, origin) => {
    await scope.lane.context?.logins?.prepare(origin);
    const { entries } = await pages.read(context, origin, 'localStorage');
    const databases = await pages.read(context, origin, 'indexedDB');
    if (databases.entries.length > 0 || databases.omitted?.length) withDatabases++;
    if (entries.length > 0) found.push({ origin, localStorage: entries.map(([name, value]) => ({ name, value })) });
  });
  return { origins: found, withDatabases };
}

export function writeLocalStorage(scope: CallScope, origins: { origin: string; localStorage: Items }[]): Promise<void> {
  const { lane, services } = scope;
  const filled = origins.filter(({ localStorage }) => localStorage.length > 0);
  return forEachOrigin(scope, [...new Set(filled.map(({ origin }) => origin))], async (context, origin) => {
    const items = filled.flatMap((each) => (each.origin === origin ? each.localStorage : []));
    const changes = items.map(({ name, value }): Change => [name, value]);
    const write = () => services.logins.pages.write(context, origin, 'localStorage', changes);
    await lane.writeSiteData(`localStorage ${origin}`, write);
  });
}

async function forEachOrigin(
  { services, lane, signal }: CallScope,
  origins: string[],
  work: (context: string | undefined, origin: string) => Promise<void>,
): Promise<void> {
  const context = await lane.contextId();
  for (const origin of origins) {
    signal.throwIfAborted();
    try {
      await work(context, origin);
    } catch (cause) {
      const what = `the local storage of ${quote(origin)} cannot be used: ${quote(messageOf(cause))}`;
      throw codedError('NO_EFFECT', what, 'leave that origin out; what came before it stands', { cause });
    } finally {
      for (const each of [context, undefined]) services.logins.pages.release(each, origin);
    }
  }
}
