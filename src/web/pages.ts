import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import { built } from '../actors/paths.ts';
import { codedError, messageOf } from '../core/fault.ts';
import type { Access } from './authorize.ts';

/** The built files by name, and the hash by which the CSP allows the inline style of `over.html`. */
export interface Pages {
  files: Map<string, Buffer>;
  overStyleHash: string;
}

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const FOREIGN = 'Pillion answers only its own page, at the address that it gave out. Open that link as it is.\n';
const READ_ONLY = 'This address can only be read. Open it in a browser.\n';

export async function loadPages(): Promise<Pages> {
  const folder = built('viewer');
  try {
    const names = await fs.readdir(folder);
    const read = async (name: string) => [name, await fs.readFile(path.join(folder, name))] as const;
    const files = new Map(await Promise.all(names.map(read)));
    const style = String(files.get('over.html')).match(/<style>(.*)<\/style>/s)?.[1] ?? '';
    return { files, overStyleHash: createHash('sha256').update(style).digest('base64') };
  } catch (cause) {
    const what = `the viewer's files cannot be read: ${messageOf(cause)}`;
    throw codedError('VIEWER_FAILED', what, 'install or build Pillion again', { cause });
  }
}

export function servePage(pages: Pages, access: Access, request: IncomingMessage, response: ServerResponse): void {
  const send = (status: number, name: string, sources: string[]) =>
    response.writeHead(status, headersFor(name, sources)).end(pages.files.get(name));
  const over = () => send(404, 'over.html', [`style-src 'sha256-${pages.overStyleHash}'`]);
  if ('refused' in access) return void (access.refused === 403 ? sendText(response, 403, FOREIGN) : over());

  const { grant, path: requested, origin } = access;
  const name = requested === '/' ? `${grant.kind === 'watch' ? 'watch' : 'viewer'}.html` : requested.slice(1);
  const own = [`script-src 'self'`, `style-src 'self'`, `connect-src 'self' ${origin.replace(/^http/, 'ws')}`];
  if (request.method !== 'GET' && request.method !== 'HEAD') sendText(response, 405, READ_ONLY, { allow: 'GET, HEAD' });
  else if (requested === '') sendText(response, 308, '', { location: `${grant.token}/` });
  else if (pages.files.has(name)) send(200, name, own);
  else over();
}

export function sendText(response: ServerResponse, status: number, text: string, more = {}): void {
  response.writeHead(status, { ...headersFor('', []), ...more }).end(text);
}

function headersFor(name: string, sources: string[]): Record<string, string> {
  const closed = ['default-src', 'base-uri', 'form-action', 'frame-ancestors'].map((rule) => `${rule} 'none'`);
  return {
    'content-type': `${TYPES[path.extname(name)] ?? 'text/plain'}; charset=utf-8`,
    // noVNC draws its tiles and the cursor from data: addresses.
    'content-security-policy': [...closed, 'img-src data:', ...sources].join('; '),
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    'cross-origin-resource-policy': 'same-origin',
  };
}
