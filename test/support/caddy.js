import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import selfsigned from 'selfsigned';
import { root } from './pillion.js';

/** Runs Caddy on loopback with deploy/Caddyfile, or another that takes the same variables. Only the `fetch` that is returned trusts its certificate. */
export async function startCaddy(folder, port, replicas, config = path.join(root, 'deploy', 'Caddyfile')) {
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }];
  const subject = [{ name: 'commonName', value: 'localhost' }];
  const { cert, private: key } = await selfsigned.generate(subject, { keyType: 'ec', algorithm: 'sha256', extensions });
  fs.writeFileSync(path.join(folder, 'cert.pem'), cert);
  fs.writeFileSync(path.join(folder, 'key.pem'), key);
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    DOMAIN: `https://localhost:${port}`,
    CADDY_GLOBAL_OPTIONS: 'auto_https off\nocsp_stapling off',
    CADDY_SITE_OPTIONS: 'bind 127.0.0.1\ntls cert.pem key.pem',
    ...Object.fromEntries(replicas.map((address, index) => [`REPLICA_${index}`, address])),
  };
  const caddy = execa('caddy', ['run', '--config', config], { env, extendEnv: false, cwd: folder, reject: false });
  let log = '';
  await new Promise((resolve, reject) => {
    caddy.then(() => reject(new Error(`Caddy ended: ${log}`)));
    caddy.stderr.on('data', (chunk) => {
      log += chunk;
      if (log.includes('serving initial configuration')) resolve();
    });
  });

  const agent = new https.Agent({ ca: cert, keepAlive: true, family: 4 });
  const fetch = (url, { method, headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      const options = { agent, method, signal, headers: Object.fromEntries(new Headers(headers)) };
      const answer = (from) =>
        resolve(new Response(Readable.toWeb(from), { status: from.statusCode, headers: from.headers }));
      https.request(url, options, answer).on('error', reject).end(body);
    });
  return {
    url: (path) => env.DOMAIN + path,
    fetch,
    log: () => log,
    async close() {
      agent.destroy();
      caddy.kill('SIGKILL');
      await caddy;
    },
  };
}
