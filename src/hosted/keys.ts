import { createHash, hkdfSync, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { LoginKey } from '../core/logins/login-file.ts';
import { noKeys, parseKeys } from './parse-keys.ts';

const sha256 = (text: string) => createHash('sha256').update(text).digest();

/** The API keys. Each stands for a tenant, whose id is a hash of the key and so is the same on every server. */
export class Keys {
  /** What each tenant's saved logins are encrypted with. */
  readonly loginKeys: LoginKey[];
  /** Those of keys that let nobody in any more, but whose logins are to pass to a new key. */
  readonly retiredLoginKeys: LoginKey[];
  readonly #known: { digest: Buffer; tenant: string }[];

  constructor(variable = '', retired = '') {
    const keys = parseKeys('PILLION_API_KEYS', variable);
    if (keys.length === 0) noKeys();
    this.#known = keys.map((key) => ({ digest: sha256(key), tenant: tenantIdOf(key) }));
    this.loginKeys = keys.map(loginKeyOf);
    this.retiredLoginKeys = parseKeys('PILLION_RETIRED_KEYS', retired).map(loginKeyOf);
  }

  /** The tenants' ids, in the order of the keys. */
  get tenants(): string[] {
    return this.#known.map(({ tenant }) => tenant);
  }

  /** Compares the hash of the given key with every known one, so that the time taken reveals nothing about them. */
  tenantOf(headers: IncomingHttpHeaders): string | undefined {
    const given = sha256(String(headers['x-api-key'] || /^bearer +(.+)/i.exec(headers.authorization ?? '')?.[1] || ''));
    const [match] = this.#known.filter(({ digest }) => timingSafeEqual(digest, given));
    return match?.tenant;
  }
}

function tenantIdOf(key: string): string {
  return sha256(`pillion tenant ${key}`).toString('hex').slice(0, 12);
}

function loginKeyOf(key: string): LoginKey {
  return { tenant: tenantIdOf(key), secret: new Uint8Array(hkdfSync('sha256', key, '', 'pillion logins', 32)) };
}
