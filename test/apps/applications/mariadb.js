import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { installFromDebian } from '../support/install.js';

/** The `-core` packages hold the programs without a system service. */
export const installMariadb = () => installFromDebian(['mariadb-server-core', 'mariadb-client-core']);

/** Starts a server that listens only on a socket in `folder`. The user who runs the tests is its administrator. */
export async function startMariadb(folder, servers) {
  const socket = path.join(folder, 'socket');
  const { username } = os.userInfo();
  const options = ['--no-defaults', `--datadir=${folder}/data`, '--innodb-log-file-size=8M'];
  await execa`mariadb-install-db ${options} --auth-root-socket-user=${username} --skip-test-db --skip-name-resolve --debug-no-sync`;
  const serving = [`--socket=${socket}`, `--user=${username}`, '--skip-networking', '--character-set-server=utf8mb4'];
  // The data is thrown away, so nothing needs to wait for the disk.
  const unsynced = ['--debug-no-sync', '--innodb-flush-method=nosync', '--innodb-flush-log-at-trx-commit=0'];
  await servers.spawn('mariadb', ['/usr/sbin/mariadbd', ...options, ...serving, ...unsynced], { address: socket });
  return {
    /** Creates a database and the account that owns it. Gives what `sql` takes. */
    async createDatabase({ name, user = name, password, collation = 'utf8mb4_unicode_ci' }) {
      await sql(
        { socket, name: 'mysql' },
        `CREATE DATABASE ${name} COLLATE ${collation};
         GRANT ALL ON ${name}.* TO ${user}@localhost IDENTIFIED BY '${password}'`,
      );
      return { socket, name };
    },
  };
}

const ESCAPES = { n: '\n', t: '\t', 0: '\0', '\\': '\\' };

/** Runs statements as the administrator. Gives the rows, each as a list of strings. */
export async function sql({ socket, name }, input) {
  const flags = [`--socket=${socket}`, '--default-character-set=utf8mb4', '--batch', '--skip-column-names'];
  const { stdout } = await execa({ input, lines: true })`mariadb --no-defaults ${flags} ${name}`;
  return stdout.map((row) => row.split('\t').map((cell) => cell.replace(/\\(.)/g, (_, letter) => ESCAPES[letter])));
}
