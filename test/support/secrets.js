import { createHmac } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export const fillSecret = (selector, secret) => ({ do: 'fill', selector, secret });

/** Whether a field has this value. The page compares them, since a reply would mask a secret. */
export const holds = (page, field, value) => page.evaluate(`${field}.value === ${JSON.stringify(value)}`);

/** The text of every file in a Pillion's working and state folders, other than Chrome's profile. */
export function readAllFiles({ folder }) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => !/^state\/(profile|run)/.test(name));
  const files = names.map((name) => path.join(folder, name)).filter((file) => fs.lstatSync(file).isFile());
  return files.map((file) => fs.readFileSync(file, 'utf8'));
}

/** The seed of RFC 6238's examples, in base32. */
export const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

/** The codes that a site with this seed accepts now. They are worked out here, without Pillion's library. */
export function validCodes() {
  return [0, 1].map((age) => {
    const counter = Buffer.alloc(8);
    counter.writeUInt32BE(Math.floor(Date.now() / 30_000) - age, 4);
    const digest = createHmac('sha1', '12345678901234567890').update(counter).digest();
    return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
  });
}
