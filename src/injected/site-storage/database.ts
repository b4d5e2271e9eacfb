// A database's entries are its layout, under the key `[database]`, and its records, under `[database, store, key]`.

export interface Layout {
  version: number;
  stores: (IDBObjectStoreParameters & { name: string; indexes: IndexLayout[] })[];
}

interface IndexLayout extends IDBIndexParameters {
  name: string;
  keyPath: string | string[];
}

/** How long another page may take to close its connection, once it has been asked to. */
const BLOCKED_MS = 2000;

export function layoutOf(database: IDBDatabase, transaction?: IDBTransaction): Layout {
  const names = [...database.objectStoreNames];
  const stores = names.map((name) => {
    const store = (transaction ?? database.transaction(name)).objectStore(name);
    const indexes = [...store.indexNames].map((indexName) => {
      const { keyPath, unique, multiEntry } = store.index(indexName);
      return { name: indexName, keyPath, unique, multiEntry };
    });
    return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes };
  });
  return { version: database.version, stores };
}

/** Opens a database as it is. One that does not exist is not created, and gives `undefined`. */
export function openExisting(name: string): Promise<IDBDatabase | undefined> {
  const request = indexedDB.open(name);
  let missing = false;
  request.onupgradeneeded = () => {
    missing = true;
    request.transaction?.abort();
  };
  return resultOf(request).catch((error) => (missing ? undefined : Promise.reject(error)));
}

export function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.addEventListener('blocked', () =>
      setTimeout(reject, BLOCKED_MS, new Error('another tab keeps an older version of a database open')),
    );
  });
}
