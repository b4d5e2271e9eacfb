import { dropOldest } from '../../../../core/drop-oldest.ts';
import { hiddenOf, type Mask, maskOf } from '../../../../core/secrets/mask.ts';
import type { Secret } from '../../../../core/secrets/secret.ts';
import { CONSOLE_BOUNDS } from '../console/console-collector.ts';
import type { Message } from '../console/console-text.ts';
import { NetworkLog } from '../network/network-log.ts';
import { REDACTED } from '../redaction/redact.ts';
import { BoundedLog } from './bounded-log.ts';

const KEPT_PASSWORDS = 50;
const MAX_PASSWORD = 1000;
const KEPT_ORIGINS = 200;

/** The requests and console messages of one lane's tabs. They are kept in memory only, and end with the lane. */
export class LaneLogs {
  readonly traffic = new NetworkLog();
  readonly messages = new BoundedLog<Message>(CONSOLE_BOUNDS);
  /** The latest origins whose documents the lane's tabs have shown. */
  readonly origins = new Set<string>();
  #passwords: string[] = [];

  noteOrigin(origin: string): void {
    if (!/^https?:\/\//.test(origin)) return;
    this.origins.delete(origin);
    this.origins.add(origin);
    dropOldest(this.origins, KEPT_ORIGINS);
  }

  /** A page may send a password field's value under any name, so the value itself is kept out of the logs. */
  notePassword(value: string): void {
    if (!value.trim() || value.length > MAX_PASSWORD || this.#passwords.includes(value)) return;
    // A password that is typed key by key replaces its own prefix, which would otherwise be masked too.
    const others = this.#passwords.filter((other) => other !== value.slice(0, -1));
    this.#passwords = [...others, value].slice(-KEPT_PASSWORDS);
  }

  maskWith(secrets: Secret[]): Mask {
    return maskOf([...hiddenOf(secrets), ...this.#passwords.map((value) => ({ value, label: REDACTED }))]);
  }
}
