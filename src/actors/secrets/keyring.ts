import * as z from 'zod';
import { codedError } from '../../core/fault.ts';
import { parseJson } from '../../core/json-line.ts';
import type { KeyringAnswer, KeyringRequest } from '../../core/secrets/keyring-request.ts';
import { keyOf, type Secret } from '../../core/secrets/secret.ts';
import { ALGORITHMS } from '../../core/secrets/totp.ts';
import type { Variables } from '../../core/settings.ts';
import { quote } from '../../core/text.ts';
import { built, type Paths } from '../paths.ts';
import { load, save } from '../records/stored-files.ts';

/** This leaves the person time to answer a prompt to unlock the keyring. */
const ANSWER_MS = 45_000;
/** The origin is stored with the value, so that editing `secrets.json` cannot send the value to another site. */
const password = z.object({ version: z.literal(1), origin: z.string(), value: z.string() });
/** A seed has a version of its own, so that an older Pillion cannot take it for a password and type it. */
const seed = password.extend({
  version: z.literal(2),
  totp: z.object({ algorithm: z.enum(ALGORITHMS), digits: z.number(), period: z.number() }),
});
const entry = z.union([password, seed]);

/** One state folder's secrets in the system's keyring. `secrets.json` names them, so listing needs no unlocking. */
export class Keyring {
  readonly #paths: Paths;
  readonly #desktop: Variables;
  readonly #bus?: string;

  /** `bus` names the D-Bus session to use, in place of the one in the environment. */
  constructor(paths: Paths, desktop: Variables, bus?: string) {
    this.#bus = bus;
    this.#paths = paths;
    this.#desktop = desktop;
  }

  list(): Omit<Secret, 'value'>[] {
    return load(this.#paths, 'secrets.json')?.secrets ?? [];
  }

  async read(): Promise<Secret[]> {
    const names = this.list().map(({ name }) => name);
    if (names.length === 0) return [];
    const texts = await this.#request({ do: 'get', accounts: names.map((name) => this.#accountOf(name)) });
    return names.flatMap((name, index) => {
      const stored = parseJson(entry, texts[index] ?? '');
      if (!stored) return [];
      const { version: _, ...secret } = stored;
      return [{ name, ...secret }];
    });
  }

  async set({ name, origin, value, totp }: Secret): Promise<void> {
    // If secrets.json is damaged, this throws before anything is stored.
    this.list();
    await this.#request({
      do: 'set',
      account: this.#accountOf(name),
      text: JSON.stringify({ version: totp ? 2 : 1, origin, value, totp }),
    });
    save(this.#paths, 'secrets.json', { version: 1, secrets: [...this.#without(name), { name, origin }] });
  }

  /** Returns false if there is no such secret. */
  async remove(name: string): Promise<boolean> {
    if (this.#without(name).length === this.list().length) return false;
    await this.#request({ do: 'delete', account: this.#accountOf(name) });
    save(this.#paths, 'secrets.json', { version: 1, secrets: this.#without(name) });
    return true;
  }

  /** Rejects unless the keyring answers. It asks for an entry that no secret can have, so nothing need be unlocked. */
  async probe(): Promise<void> {
    await this.#request({ do: 'get', accounts: [this.#accountOf('')] });
  }

  /** Stores an entry that holds no secret, by which a profile knows its keyring again. */
  async addMark(mark: string, ms?: number): Promise<void> {
    await this.#request({ do: 'set', account: `profile ${mark}`, text: 'marks the keyring of a Pillion profile' }, ms);
  }

  async hasMark(mark: string): Promise<boolean> {
    const [text] = await this.#request({ do: 'get', accounts: [`profile ${mark}`] });
    return !!text;
  }

  #without(name: string) {
    return this.list().filter((other) => keyOf(other.name) !== keyOf(name));
  }

  #accountOf(name: string): string {
    return `${keyOf(name)} ${this.#paths.state}`;
  }

  async #request(request: KeyringRequest, ms = ANSWER_MS): Promise<(string | null)[]> {
    const { execaNode } = await import('execa');
    const { stdout, timedOut, failed } = await execaNode(built('keyring.js'), {
      input: JSON.stringify(request),
      // This process's own D-Bus address takes precedence over one found in a parent process.
      env: { ...this.#desktop, ...process.env, ...(this.#bus && { DBUS_SESSION_BUS_ADDRESS: this.#bus }) },
      ipc: false,
      timeout: ms,
      killSignal: 'SIGKILL',
      reject: false,
    });
    const error = timedOut ? `it did not answer in ${ms / 1000} s` : 'its library crashed';
    const answer: KeyringAnswer = failed ? { error } : JSON.parse(stdout);
    if ('texts' in answer) return answer.texts;
    const next = 'unlock it; where there is none, set PILLION_SECRET_<NAME> and PILLION_SECRET_<NAME>_ORIGIN instead';
    throw codedError('KEYRING_FAILED', `the system's keyring cannot be used: ${quote(answer.error, 500)}`, next);
  }
}
