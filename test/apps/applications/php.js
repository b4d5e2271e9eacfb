import fs from 'node:fs';
import path from 'node:path';
import { installFromDebian } from '../support/install.js';

const MODULES = ['cli', 'sqlite3', 'mysql', 'gd', 'mbstring', 'xml', 'curl', 'intl', 'zip'];

/** Without `php-cgi`, apt would meet the applications' dependency on `php` with Apache. */
export const installPhp = () => installFromDebian(['php-cgi', ...MODULES.map((name) => `php-${name}`)]);

/** Serves `root` with PHP's own web server. */
export function servePhp({ name, folder, port, servers }, root, env) {
  const sessions = path.join(folder, 'sessions');
  fs.mkdirSync(sessions);
  const settings = [`session.save_path=${sessions}`, 'display_errors=0'].flatMap((setting) => ['-d', setting]);
  return servers.spawn(name, ['php', ...settings, '-q', '-S', `127.0.0.1:${port}`, '-t', root], {
    address: port,
    env: { PHP_CLI_SERVER_WORKERS: '4', ...env },
  });
}
