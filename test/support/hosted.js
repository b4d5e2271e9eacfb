import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { execa } from 'execa';

export const makeKey = () => randomBytes(32).toString('hex');

/** The tests' sites are on loopback, which a hosted server refuses to visit without these flags. */
export const LOOPBACK_SITES = ['--allow-address', '127.0.0.1'];

/** Runs a `serve --http` command line until it listens. `lines` is its log, and `logs(event)` waits for an entry. */
export async function startHosted([program, ...args], { env, cwd }) {
  const subprocess = execa(program, args, { env, cwd, extendEnv: false, reject: false, buffer: false });
  const lines = [];
  const events = new EventEmitter();
  createInterface({ input: subprocess.stderr }).on('line', (line) => {
    lines.push(line);
    if (line.startsWith('{"at"')) events.emit(`log ${JSON.parse(line).event}`, JSON.parse(line));
  });
  const logs = async (event) => (await once(events, `log ${event}`))[0];
  const listening = await Promise.race([logs('listening'), subprocess.then(() => undefined)]);
  if (!listening) throw new Error(`the server did not start: ${lines.join('\n')}`);
  const url = (path) => new URL(path, listening.url).href;
  return {
    pid: subprocess.pid,
    tenants: listening.tenants,
    lines,
    logs,
    url,
    /** Sends the server a signal, and gives its exit code. */
    async signal(name = 'SIGTERM') {
      subprocess.kill(name);
      return (await subprocess).exitCode;
    },
    /** The value of one series at /metrics. */
    async metric(series) {
      const { text } = await ask(url('/metrics'));
      return Number(
        text
          .split('\n')
          .find((line) => line.startsWith(`${series} `))
          ?.slice(series.length),
      );
    },
  };
}

/** Connects the SDK's client over HTTP. */
export async function connectHttp(url, headers, { fetch, client = new Client({ name: 'test', version: '1' }) } = {}) {
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch }));
  return client;
}

/** Sends one HTTP request. Unlike `fetch`, it leaves the path and headers as given. `send` may write the body itself. */
export function ask(url, { body, send = (request) => request.end(body), ...options } = {}) {
  return new Promise((resolve, reject) => {
    const request = http.request(url, { agent: false, ...options }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      request.destroy();
      resolve({ status: response.statusCode, headers: response.headers, text });
    });
    send(request.on('error', reject));
  });
}
