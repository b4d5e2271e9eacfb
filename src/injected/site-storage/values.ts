import { DevalueError, parse, stringify, stringifyAsync } from 'devalue';

// IndexedDB's values as text. devalue knows the language's own types, and the browser's are added here.

interface BlobData {
  bytes: ArrayBuffer;
  type: string;
  name?: string;
  lastModified?: number;
}

interface KeyData {
  jwk: JsonWebKey;
  algorithm: KeyAlgorithm;
  usages: KeyUsage[];
}

/**
 * A value's size, and its text. Getting the text may have to wait, which would end a transaction, so it is a step of
 * its own. A value that cannot be copied, such as a key that is not extractable, gives `undefined`.
 */
export function measure(value: unknown): { size: number; text(): string | Promise<string> } | undefined {
  const opaque: (Blob | CryptoKey)[] = [];
  const note = (part: unknown) => (part instanceof Blob || (isKey(part) && part.extractable)) && opaque.push(part);
  try {
    const text = stringify(value, { note });
    const size = opaque.reduce((sum, part) => sum + (part instanceof Blob ? part.size : 0), text.length);
    return { size, text: () => (opaque.length === 0 ? text : stringifyAsync(value, reducers)) };
  } catch (error) {
    if (error instanceof DevalueError) return undefined;
    throw error;
  }
}

export async function valueOfText(text: string): Promise<unknown> {
  // Importing a key has to wait and parsing cannot, so a first pass finds the keys.
  const found: KeyData[] = [];
  const value = parse(text, { Blob: blobOf, CryptoKey: (data: KeyData) => found.push(data) });
  if (found.length === 0) return value;
  const keys = await Promise.all(
    found.map(({ jwk, algorithm, usages }) => crypto.subtle.importKey('jwk', jwk, algorithm, true, usages)),
  );
  return parse(text, { Blob: blobOf, CryptoKey: () => keys.shift() });
}

const reducers = {
  Blob: (part: unknown) => part instanceof Blob && dataOfBlob(part),
  CryptoKey: (part: unknown) => isKey(part) && dataOfKey(part),
};

async function dataOfBlob(blob: Blob): Promise<BlobData> {
  const file = blob instanceof File && { name: blob.name, lastModified: blob.lastModified };
  return { bytes: await blob.arrayBuffer(), type: blob.type, ...file };
}

async function dataOfKey(key: CryptoKey): Promise<KeyData> {
  return { jwk: await crypto.subtle.exportKey('jwk', key), algorithm: key.algorithm, usages: key.usages };
}

function blobOf({ bytes, name, ...options }: BlobData): Blob {
  return name === undefined ? new Blob([bytes], options) : new File([bytes], name, options);
}

/** Only a secure context has the class. */
function isKey(part: unknown): part is CryptoKey {
  return isSecureContext && part instanceof CryptoKey;
}
