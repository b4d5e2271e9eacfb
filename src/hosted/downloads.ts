import fs from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import querystring from 'node:querystring';
import send from 'send';
import { ignoreCodes } from '../core/fault.ts';
import { Refusal } from './refusal.ts';

/** Any site may have written the file, so no browser may run it as a page of this origin. */
const INERT = new Map([
  ['content-disposition', 'attachment'],
  ['content-security-policy', 'sandbox'],
  ['x-content-type-options', 'nosniff'],
  ['cache-control', 'no-store'],
]);

/** The name comes from the client, so it may be one that no file could have. */
const ignoreMissing = ignoreCodes('ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'EACCES', 'ERR_INVALID_ARG_VALUE');

/** `/downloads/NAME`: lists, gives or deletes the files in one key's folder. `name` is still percent-encoded. */
export async function serveDownloads(
  folder: string,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const allow = name ? ['GET', 'HEAD', 'DELETE'] : ['GET', 'HEAD'];
  if (!allow.includes(request.method ?? '')) throw new Refusal('method', { allow: allow.join(', ') });
  if (!name) {
    const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
    const files = JSON.stringify(await listing(folder));
    return void response.writeHead(200, headers).end(files);
  }
  const file = await fileIn(folder, name).catch(ignoreMissing);
  if (!file) throw new Refusal('file');
  if (request.method === 'DELETE') {
    await fs.rm(file, { force: true });
    return void response.writeHead(204).end();
  }
  send(request, encodeURI(file), { dotfiles: 'allow', index: false }).pipe(response.setHeaders(INERT));
}

/** Also accepts a file's absolute path, because that is how a tool's reply names it. */
async function fileIn(folder: string, name: string): Promise<string | undefined> {
  const given = querystring.unescape(name);
  const whole = [given, `/${given}`].find((each) => each.startsWith(folder + path.sep));
  const file = await fs.realpath(whole ?? path.join(folder, given));
  return file.startsWith((await fs.realpath(folder)) + path.sep) && (await fs.stat(file)).isFile() ? file : undefined;
}

async function listing(folder: string) {
  const names = (await fs.readdir(folder, { recursive: true }).catch(ignoreMissing)) ?? [];
  const describe = async (name: string) => {
    const stats = await fs.lstat(path.join(folder, name)).catch(ignoreMissing);
    return stats?.isFile() ? { name, bytes: stats.size, modified: stats.mtime } : [];
  };
  return (await Promise.all(names.toSorted().map(describe))).flat();
}
