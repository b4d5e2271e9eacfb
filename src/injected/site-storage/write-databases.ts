import { parse } from 'devalue';
import { groupBy } from '../../core/group-by.ts';
import type { Change } from '../../core/logins/site-data.ts';
import { type Layout, layoutOf, openExisting, resultOf } from './database.ts';
import { valueOfText } from './values.ts';

interface RecordChange {
  store: string;
  key: IDBValidKey;
  /** It is absent if the record is to be deleted. */
  put?: { value: unknown };
}

/** A database that cannot be written does not keep the others from being written. */
export async function writeDatabases(changes: Change[]): Promise<void> {
  const byDatabase = groupBy(changes, ([key]): string => JSON.parse(key)[0]);
  const results = await Promise.allSettled([...byDatabase].map(([name, own]) => writeDatabase(name, own)));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** All of a database's changes are one transaction, so its site never sees only some. */
async function writeDatabase(name: string, changes: Change[]): Promise<void> {
  const layoutKey = JSON.stringify([name]);
  const [, layoutText] = changes.find(([key]) => key === layoutKey) ?? [];
  if (layoutText === null) return void (await resultOf(indexedDB.deleteDatabase(name)));
  const records = await Promise.all(changes.filter(([key]) => key !== layoutKey).map(recordChangeOf));
  const layout: Layout | undefined = layoutText && JSON.parse(layoutText);
  const database = await openExisting(name);
  try {
    if (layout && layout.version > (database?.version ?? 0)) {
      database?.close();
      return await upgrade(name, layout, records);
    }
    // The records of a database that has been deleted meanwhile go with it.
    if (!database || database.objectStoreNames.length === 0) return;
    if (layout && JSON.stringify(layoutOf(database)) !== layoutText)
      throw new Error(`the two copies of the database ${name} have different layouts`);
    const transaction = database.transaction([...database.objectStoreNames], 'readwrite');
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      apply(transaction, records);
    });
  } finally {
    database?.close();
  }
}

async function recordChangeOf([key, text]: Change): Promise<RecordChange> {
  const [, store, keyText] = JSON.parse(key);
  return { store, key: parse(keyText), put: text === null ? undefined : { value: await valueOfText(text) } };
}

async function upgrade(name: string, layout: Layout, records: RecordChange[]): Promise<void> {
  const request = indexedDB.open(name, layout.version);
  request.onupgradeneeded = () => {
    const { result: database, transaction } = request;
    if (!transaction) return;
    for (const old of layoutOf(database, transaction).stores) {
      const wanted = layout.stores.find((store) => store.name === old.name);
      const stays = String(wanted?.keyPath) === String(old.keyPath) && wanted?.autoIncrement === old.autoIncrement;
      if (!stays) database.deleteObjectStore(old.name);
      else for (const index of old.indexes) transaction.objectStore(old.name).deleteIndex(index.name);
    }
    for (const store of layout.stores)
      if (!database.objectStoreNames.contains(store.name)) database.createObjectStore(store.name, store);
    apply(transaction, records);
    for (const store of layout.stores)
      for (const index of store.indexes)
        transaction.objectStore(store.name).createIndex(index.name, index.keyPath, index);
  };
  (await resultOf(request)).close();
}

function apply(transaction: IDBTransaction, all: RecordChange[]): void {
  const records = all.filter(({ store }) => transaction.db.objectStoreNames.contains(store));
  try {
    // Every old value goes first, since a new one may take its place in a unique index.
    for (const { store, key } of records) transaction.objectStore(store).delete(key);
    for (const { store: name, key, put } of records) {
      const store = transaction.objectStore(name);
      if (put) store.put(put.value, store.keyPath === null ? key : undefined);
    }
  } catch (error) {
    transaction.abort();
    throw error;
  }
}
