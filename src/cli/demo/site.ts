import { randomBytes, randomInt } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { ignoreCodes, logError } from '../../core/fault.ts';
import { CREDENTIALS, type Invoice, invoicesPage, loginPage } from './pages.ts';

export interface DemoSite {
  /** The page behind the login. */
  url: string;
  /** Their numbers are random, so that the agent can only get them by reading the page. */
  invoices: Invoice[];
  /** Settles when that page is first sent to someone who has signed in. */
  signedIn: Promise<unknown>;
  close(): void;
}

const MAX_FORM_BYTES = 10_000;

/** Starts a shop on loopback whose invoices need a login. */
export async function startSite(): Promise<DemoSite> {
  const first = randomInt(1000, 9000);
  const invoices = [
    { number: `TC-${first}`, item: 'Rear saddle', amount: '$64.00' },
    { number: `TC-${first + 17}`, item: 'Two helmets', amount: '$118.50' },
    { number: `TC-${first + 42}`, item: 'Spring service', amount: '$85.00' },
  ];
  // The cookie's name is random, because cookies ignore the port and two demos may share a profile.
  const cookie = `pillion-demo-${randomBytes(4).toString('hex')}=${randomBytes(16).toString('hex')}`;
  const events = new EventEmitter();

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const path = request.url?.split('?')[0];
    const send = (status: number, html: string) =>
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' }).end(html);
    const redirect = (location: string) => response.writeHead(303, { location }).end();

    if (path === '/login' && request.method === 'POST') {
      if (!(await hasCredentials(request))) return send(200, loginPage(true));
      response.setHeader('set-cookie', `${cookie}; Path=/invoices; Max-Age=3600; HttpOnly; SameSite=Lax`);
      return redirect('/invoices');
    }
    if (path === '/login') return send(200, loginPage(false));
    if (path !== '/invoices') return redirect('/invoices');
    if (!request.headers.cookie?.split('; ').includes(cookie)) return redirect('/login');
    response.once('finish', () => events.emit('entered'));
    return send(200, invoicesPage(invoices));
  }

  // Reading a form fails with ECONNRESET if the browser aborts the request.
  const server = createServer((request, response) =>
    answer(request, response).catch(ignoreCodes('ECONNRESET')).catch(logError),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/invoices`,
    invoices,
    signedIn: once(events, 'entered'),
    close: () => server.close().closeAllConnections(),
  };
}

async function hasCredentials(request: IncomingMessage): Promise<boolean> {
  if (!(Number(request.headers['content-length']) <= MAX_FORM_BYTES)) return false;
  const form = new URLSearchParams(await text(request));
  const username = form.get('username')?.trim().toLowerCase();
  return username === CREDENTIALS.username && form.get('password') === CREDENTIALS.password;
}
