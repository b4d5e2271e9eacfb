import fs from 'node:fs/promises';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import writeFileAtomic from 'write-file-atomic';
import { codedError, type PillionError } from '../../../../core/fault.ts';
import { jsonLine } from '../../../../core/json-line.ts';
import { parseStored } from '../../../../core/stored/formats.ts';

type Cookie = Protocol.Network.CookieParam;

// This file is imported on first use, because its schemas would slow the start of every worker.

export async function readCookies(file: string, warn: (notice: string) => void): Promise<Cookie[]> {
  const text = await fs.readFile(file, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    if (code !== 'ENOENT') throw unusable(`cannot be read (${code})`, 'mend its cookies.json');
  });
  if (text === undefined) return [];
  const stored = parseStored('cookies.json', text);
  if (stored === 'newer') throw unusable('were written by a newer Pillion', 'upgrade Pillion');
  if (stored !== 'damaged') return stored.cookies as Cookie[];
  await fs.rename(file, `${file}.damaged`);
  warn("this key's saved cookies were damaged and have been set aside, so sites will ask for their logins again");
  return [];
}

export async function writeCookies(file: string, cookies: Cookie[]): Promise<void> {
  await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, jsonLine({ version: 1, cookies }), { mode: 0o600 });
}

function unusable(why: string, cure: string): PillionError {
  return codedError(
    'STATE_UNUSABLE',
    `this key's saved cookies ${why}`,
    `use an isolated lane, or ask the operator to ${cure}`,
  );
}
