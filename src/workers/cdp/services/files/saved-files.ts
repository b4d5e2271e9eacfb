import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ignoreCodes } from '../../../../core/fault.ts';

const VERSION = 1;

/**
 * Writes a file without ever replacing one of the person's, and rejects with the code `EEXIST` if one is in its place.
 * A record of the content is kept in `records`, so a file counts as Pillion's own only until someone changes it.
 */
export async function writeOwnFile(
  records: string,
  file: string,
  content: string | Buffer,
  mode?: number,
): Promise<void> {
  const record = path.join(records, `${sha256(file)}.json`);
  await Promise.all([
    fs.mkdir(path.dirname(file), { recursive: true }),
    fs.mkdir(records, { recursive: true, mode: 0o700 }),
  ]);
  const isUnchanged = async () => (await fs.readFile(record, 'utf8')) === recordOf(await fs.readFile(file));
  const replaces = await isUnchanged().catch(ignoreCodes('ENOENT'));
  if (replaces && mode) await fs.chmod(file, mode);
  await fs.writeFile(file, content, { mode, flag: replaces ? 'w' : 'wx' });
  await fs.writeFile(record, recordOf(content));
}

function recordOf(content: string | Buffer): string {
  return JSON.stringify({ version: VERSION, sha256: sha256(content) });
}

function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
