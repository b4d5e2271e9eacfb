import fs from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import send from 'send';
import { alreadyGone } from '../core/with-timeout.ts';
import { Refusal } from './refusal.ts';

/** Any site may have written the file, so no browser may run it as a page of this origin. */
const INERT = new Map([
  ['content-disposition', 'attachment'],
  ['content-security-policy', 'sandbox'],
  ['x-content-type-options', 'nosniff'],
  ['cache-control', 'no-store'],
]);

/** `/downloads/NAME`: lists, gives or deletes the files in one key's folder. `name` is as it stood in the address. */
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
  const file = await fileIn(folder, name).catch(alreadyGone);
  if (!file) throw new Refusal('file');
  if (request.method === 'DELETE') {
    await fs.rm(file, { force: true });
    return void response.writeHead(204).end();
  }
  send(request, encodeURI(file), { dotfiles: 'allow', index: false }).pipe(response.setHeaders(INERT));
}

/** A reply names a file by its whole path, so that will do as a name too. */
async function fileIn(folder: string, name: string): Promise<string | undefined> {
  const given = decodeURIComponent(name);
  const whole = [given, `/${given}`].find((each) => each.startsWith(folder + path.sep));
  const file = await fs.realpath(whole ?? path.join(folder, given));
  return file.startsWith((await fs.realpath(folder)) + path.sep) && (await fs.stat(file)).isFile() ? file : undefined;
}

async function listing(folder: string) {
  const names = (await fs.readdir(folder, { recursive: true }).catch(alreadyGone)) ?? [];
  const describe = async (name: string) => {
    const stats = await fs.lstat(path.join(folder, name)).catch(alreadyGone);
    return stats?.isFile() ? { name, bytes: stats.size, modified: stats.mtime } : [];
  };
  return (await Promise.all(names.toSorted().map(describe))).flat();
}
