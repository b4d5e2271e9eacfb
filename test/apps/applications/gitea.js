import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { seedGitea, USERS } from '../seeds/gitea.js';
import { jsonApi } from '../support/api.js';
import { writeFiles } from '../support/files.js';
import { installFromCondaForge, installFromDebian } from '../support/install.js';
import { unprivilegedOwnerOf } from '../support/unprivileged.js';
import { installMariadb } from './mariadb.js';

export async function install() {
  await installMariadb();
  await installFromDebian(['git']);
  return installFromCondaForge('gitea', '1.25.5');
}

export async function start({ name, prefix, folder, url, port, password, servers, createDatabase }) {
  const database = await createDatabase({ name, password, collation: 'utf8mb4_bin' });
  writeFiles(folder, { 'custom/conf/app.ini': configuration({ url, port, password, database }) });
  // The cache may lie in root's home, which the server's user cannot enter.
  const program = path.join(folder, 'gitea');
  fs.copyFileSync(path.join(prefix, 'bin/gitea'), program);
  const options = { ...(await unprivilegedOwnerOf(folder)), cwd: folder, env: { HOME: folder } };

  await execa(program, ['migrate'], options);
  const account = ['--username=ann', `--password=${password}`, '--email=ann@example.test', '--fullname=Ann Archer'];
  await execa(program, ['admin', 'user', 'create', '--admin', ...account], options);
  await servers.spawn(name, [program, 'web'], { address: port, ...options });

  const app = { url, signInPath: '/user/login', user: 'ann', password };
  for (const user of USERS) await giteaApi(app)('/admin/users', { ...user, password, must_change_password: false });
  await seedGitea((user) => giteaApi(app, user));
  return app;
}

/** The API as the administrator, or as another user. */
export function giteaApi({ url, user, password }, as = user) {
  return jsonApi(`${url}/api/v1`, { authorization: `Basic ${btoa(`${user}:${password}`)}`, sudo: as });
}

function configuration({ url, port, password, database }) {
  return `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = mysql
HOST = ${database.socket}
NAME = ${database.name}
USER = ${database.name}
PASSWD = ${password}
[security]
INSTALL_LOCK = true
; Each call of the API hashes the password, and the default algorithm is slow on purpose.
PASSWORD_HASH_ALGO = pbkdf2_v1
[service]
DISABLE_REGISTRATION = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;
}
