import { stringify } from 'devalue';
import type { Contents, Entry, Omission } from '../../core/logins/site-data.ts';
import { layoutOf, openExisting, resultOf } from './database.ts';
import { measure } from './values.ts';

// A login is small, and a cache of mail or maps is not. A part of a database could mislead its site, so one that is
// past a limit is left out whole.
const MAX_RECORDS = 20_000;
const MAX_DATABASE_SIZE = 8_000_000;
const MAX_ORIGIN_SIZE = 24_000_000;

export async function readDatabases(): Promise<Contents> {
  const all: Required<Contents> = { entries: [], omitted: [] };
  let room = MAX_ORIGIN_SIZE;
  for (const name of (await indexedDB.databases()).map((each) => each.name ?? '').toSorted()) {
    const database = await openExisting(name);
    if (!database) continue;
    const found = await readDatabase(database, Math.min(room, MAX_DATABASE_SIZE)).finally(() => database.close());
    const whole: Omission = { why: 'size', database: name, prefix: JSON.stringify([name]).slice(0, -1) };
    all.entries = all.entries.concat(found?.entries ?? []);
    all.omitted = all.omitted.concat(found?.omitted ?? whole);
    room -= found?.size ?? 0;
  }
  return all;
}

/** One transaction reads every store, so that they fit together. Gives `undefined` if the database is too large. */
async function readDatabase(database: IDBDatabase, room: number) {
  const names = [...database.objectStoreNames];
  const entries: Entry[] = [[JSON.stringify([database.name]), JSON.stringify(layoutOf(database))]];
  const transaction = names.length > 0 ? database.transaction(names) : undefined;
  const stores = names.flatMap((name) => transaction?.objectStore(name) ?? []);
  const counts = await Promise.all(stores.map((store) => resultOf(store.count())));
  if (counts.reduce((sum, count) => sum + count, 0) > MAX_RECORDS) return undefined;

  const records: [key: string, text: () => string | Promise<string>][] = [];
  const omitted: Omission[] = [];
  let size = 0;
  for (const store of stores) {
    const request = store.openCursor();
    for (let cursor = await resultOf(request); cursor; cursor = await resultOf(request)) {
      const key = JSON.stringify([database.name, store.name, stringify(cursor.primaryKey)]);
      const value = measure(cursor.value);
      if (value) records.push([key, value.text]);
      else omitted.push({ why: 'value', database: database.name, prefix: key });
      size += key.length + (value?.size ?? 0);
      if (size > room) return undefined;
      cursor.continue();
    }
  }
  for (const [key, text] of records) entries.push([key, await text()]);
  return { entries, omitted, size };
}
