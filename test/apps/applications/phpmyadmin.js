import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { SHOP } from '../seeds/phpmyadmin.js';
import { writeFiles } from '../support/files.js';
import { cached, debianVersion, installFromDebian } from '../support/install.js';
import { installMariadb, sql } from './mariadb.js';
import { installPhp, servePhp } from './php.js';

export async function install() {
  await installMariadb();
  await installPhp();
  await installFromDebian(['dbconfig-no-thanks', 'phpmyadmin']);
  // Debian's build reads its settings from /etc. The copy reads them from the file that a variable names.
  return cached('phpmyadmin', await debianVersion('phpmyadmin'), async (prefix) => {
    await execa`cp --recursive --dereference /usr/share/phpmyadmin ${prefix}`;
    const file = path.join(prefix, 'libraries/vendor_config.php');
    const source = fs.readFileSync(file, 'utf8');
    fs.writeFileSync(file, source.replace("'/etc/phpmyadmin/config.inc.php'", "getenv('PHPMYADMIN_CONFIG')"));
  });
}

export async function start(context) {
  const { prefix, folder, password, createDatabase } = context;
  const database = await createDatabase({ name: 'shop', user: 'ann', password });
  await sql(database, SHOP);
  writeFiles(folder, {
    'config.inc.php': `<?php
$cfg['blowfish_secret'] = '${randomBytes(16).toString('hex')}';
$cfg['Servers'][1] = ['host' => 'localhost', 'socket' => '${database.socket}', 'auth_type' => 'cookie'];
$cfg['TempDir'] = '${folder}/temp';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
`,
  });
  await servePhp(context, prefix, { PHPMYADMIN_CONFIG: path.join(folder, 'config.inc.php') });
  return { signInPath: '/', user: 'ann', password, database };
}
