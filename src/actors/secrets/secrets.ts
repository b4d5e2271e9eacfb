import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { codedError, type Fault, fault, faultOf, PillionError } from '../../core/fault.ts';
import { hiddenOf, type Mask, maskOf } from '../../core/secrets/mask.ts';
import { keyOf, SECRET_PREFIX, type Secret, secretsIn } from '../../core/secrets/secret.ts';
import type { Variables } from '../../core/settings.ts';
import { quote } from '../../core/text.ts';
import { withTimeout } from '../../core/time.ts';
import type { Paths } from '../paths.ts';
import { Keyring } from './keyring.ts';

/** A call that types no secret waits at most this long for the keyring, once for each change of secrets.json. */
const REPLY_WAIT_MS = 5000;
/** This many of the latest one-time codes are masked. */
const MASKED_CODES = 20;

/** The secrets that the supervisor can type, and masks. Their values are in its memory, and in no event or file. */
export class Secrets {
  /** The environment's secrets, then the keyring's, then replaced or removed ones, and typed codes, which a page may still show. */
  known: Secret[] = [];
  mask: Mask = maskOf([]);
  readonly #paths: Paths;
  readonly #desktop: () => Variables;
  readonly #fromEnvironment: Secret[];
  #fromKeyring: Secret[] = [];
  /** Every secret that this supervisor has had. */
  #stored: Secret[] = [];
  #typedCodes: Secret[] = [];
  #failure?: Fault;
  #reading?: { stamp: string; done: Promise<void>; briefWait: Promise<void> };

  /** Deletes the secrets from `variables`, so that Chrome and scripts do not inherit them. */
  constructor(paths: Paths, variables: Variables, desktop: () => Variables) {
    this.#paths = paths;
    this.#desktop = desktop;
    this.#fromEnvironment = secretsIn(variables);
    for (const name of Object.keys(variables)) if (name.startsWith(SECRET_PREFIX)) delete variables[name];
    this.#update();
  }

  /** Reads the keyring again if `pillion secret` has changed it, so that new values are masked. */
  refresh(): Promise<void> {
    return this.#read().briefWait;
  }

  /** Masks a one-time code from now on. Masking one that has not been typed would tell which code is the valid one. */
  maskCode(code: Secret): void {
    this.#typedCodes = [...this.#typedCodes, code].slice(-MASKED_CODES);
    this.#update();
  }

  /** Rejects unless a secret with each of these names is available. */
  async require(names: string[]): Promise<void> {
    const missing = () => names.find((name) => !this.#current().some((each) => keyOf(each.name) === keyOf(name)));
    await (names.length > 0 ? this.#read().done : this.refresh());
    // The person may have unlocked the keyring since the last read failed.
    if (missing() !== undefined && this.#failure) await this.#read(true).done;
    const name = missing();
    if (name === undefined) return;
    if (this.#failure) throw new PillionError(this.#failure);
    const offered = this.#current().map(
      ({ name, origin, totp }) => `${name} (${origin}${totp ? ', one-time code' : ''})`,
    );
    const next = `${offered.length > 0 ? `use one of ${offered.join(', ')}, or ` : ''}call showBrowser; no step has run`;
    throw codedError('NOT_FOUND', `there is no secret ${quote(name, 80)}`, next);
  }

  /** The error for the first secret in a client's environment that the supervisor was not started with. */
  mismatch(variables: Variables): Fault | undefined {
    const other = secretsIn(variables).find(
      (wanted) => !this.#fromEnvironment.some((each) => isDeepStrictEqual(each, wanted)),
    );
    if (!other) return undefined;
    const what = `this client sets ${SECRET_PREFIX}${other.name} or its origin to something that Pillion is not running with`;
    return fault('CONFIG_MISMATCH', what, 'unset it, run `pillion stop` and call again, or use `pillion secret set`');
  }

  #current(): Secret[] {
    return [...this.#fromEnvironment, ...this.#fromKeyring];
  }

  #read(again = false) {
    const stats = fs.statSync(this.#paths.file('secrets.json'), { throwIfNoEntry: false });
    const stamp = `${stats?.ino} ${stats?.mtimeMs}`;
    if (this.#reading?.stamp === stamp && !again) return this.#reading;
    const settle = (secrets: Secret[], failure?: Fault) => {
      if (this.#reading?.done !== done) return;
      [this.#fromKeyring, this.#failure] = [secrets, failure];
      this.#update();
    };
    const done: Promise<void> = new Keyring(this.#paths, this.#desktop())
      .read()
      .then(settle, (error) => settle([], faultOf(error)));
    this.#reading = { stamp, done, briefWait: withTimeout(REPLY_WAIT_MS, done) };
    return this.#reading;
  }

  #update(): void {
    const current = this.#current();
    const former = this.#stored.filter(({ value }) => !current.some((each) => each.value === value));
    this.#stored = [...current, ...former];
    this.known = [...this.#stored, ...this.#typedCodes];
    this.mask = maskOf(hiddenOf(this.known));
  }
}
