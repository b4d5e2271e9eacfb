import { CompactEncrypt, compactDecrypt, errors } from 'jose';
import { jsonLine } from '../json-line.ts';
import { parseStored } from '../stored/formats.ts';
import { type Cookie, cookieEntry, type Entry } from './site-data.ts';

// One area of a hosted key's logins, as a file in its tenant's folder.

/** A tenant, with the 256-bit key that is derived from its API key. No file holds that. */
export interface LoginKey {
  tenant: string;
  secret: Uint8Array;
}

/** `name` is the area, after the name of its browser unless that is the main one. */
export interface SavedArea {
  name: string;
  entries: Entry[];
}

/** `tenant` names the key that the file was encrypted with. The cookies of version 1 were not encrypted. */
type Opened = (SavedArea & { tenant?: string }) | { otherTenant: string } | 'damaged' | 'newer';

export const LOGINS_FOLDER = 'logins';

/** The file's path in the tenant's folder. It is a keyed hash, since the names would tell which sites the key uses. */
export async function loginFileOf(name: string, { secret }: LoginKey): Promise<string> {
  if (name === 'cookies') return 'cookies.json';
  const key = await crypto.subtle.importKey('raw', new Uint8Array(secret), 'HKDF', false, ['deriveBits']);
  const derivation = { name: 'HKDF', hash: 'SHA-256', salt: new Uint8Array(), info: new TextEncoder().encode(name) };
  const bytes = new Uint8Array(await crypto.subtle.deriveBits(derivation, key, 128));
  return `${LOGINS_FOLDER}/${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')}.json`;
}

export async function encryptLogins({ name, entries }: SavedArea, { tenant, secret }: LoginKey): Promise<string> {
  const plain = new CompactEncrypt(new TextEncoder().encode(JSON.stringify({ name, entries })));
  const jwe = await plain.setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(secret);
  return jsonLine({ version: 2, tenant, jwe });
}

/** Opens a file's text with whichever of the keys it was encrypted with. */
export async function decryptLogins(text: string, keys: LoginKey[]): Promise<Opened> {
  const stored = parseStored('cookies.json', text);
  if (typeof stored === 'string') return stored;
  if (stored.version === 1) return { name: 'cookies', entries: (stored.cookies as Cookie[]).map(cookieEntry) };
  const key = keys.find(({ tenant }) => tenant === stored.tenant);
  if (!key) return { otherTenant: stored.tenant };
  try {
    const { plaintext } = await compactDecrypt(stored.jwe, key.secret);
    return { ...(JSON.parse(new TextDecoder().decode(plaintext)) as SavedArea), tenant: key.tenant };
  } catch (error) {
    if (error instanceof errors.JOSEError) return 'damaged';
    throw error;
  }
}
