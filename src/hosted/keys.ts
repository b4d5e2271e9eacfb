import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { codedError } from '../core/fault.ts';

const MIN_LENGTH = 32;
const PLACEHOLDER = /replace|change.?me|your.?(api.?)?key/i;
const MAKE_ONE = 'make each with `openssl rand -hex 32`, and put commas between them';

const sha256 = (text: string) => createHash('sha256').update(text).digest();

/** The API keys. Each stands for a tenant, whose id is a hash of the key and so is the same on every server. */
export class Keys {
  readonly #known: { digest: Buffer; tenant: string }[];

  /** An error names a key only by its position, since the error goes to a log. */
  constructor(variable = '') {
    // An env file keeps quotes as they were typed, and a mounted secret has a key on each line.
    const keys = variable.split(/[\s,;"']+/).filter(Boolean);
    if (keys.length === 0) refuse('PILLION_API_KEYS is not set, and --http serves nobody without a key');
    for (const [index, key] of keys.entries()) {
      const problem = problemWith(key);
      if (problem) refuse(`key ${index + 1} in PILLION_API_KEYS ${problem}`);
    }
    this.#known = keys.map((key) => ({
      digest: sha256(key),
      tenant: sha256(`pillion tenant ${key}`).toString('hex').slice(0, 12),
    }));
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

function problemWith(key: string): string | undefined {
  if (PLACEHOLDER.test(key)) return "is a sample's placeholder";
  if (key.length < MIN_LENGTH) return `has ${key.length} characters, and needs ${MIN_LENGTH}`;
  return /[^!-~]/.test(key) ? 'has a character outside ASCII, which a header cannot carry' : undefined;
}

function refuse(what: string): never {
  throw codedError('BAD_SETTING', what, MAKE_ONE);
}
