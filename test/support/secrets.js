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
