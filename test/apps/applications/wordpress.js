import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { chartPng } from '../seeds/png.js';
import { SITE } from '../seeds/wordpress.js';
import { writeFiles } from '../support/files.js';
import { cached, installFromDebian } from '../support/install.js';
import { installMariadb } from './mariadb.js';
import { installPhp, servePhp } from './php.js';

const PACKAGES = ['wordpress', 'wordpress-theme-twentytwentythree'];
const SEED = fileURLToPath(new URL('../seeds/wordpress.php', import.meta.url));

export async function install() {
  await installMariadb();
  await installPhp();
  await installFromDebian(['libjs-cropper', 'libjs-underscore', 'php-getid3']);
  const { stdout } = await execa`apt-cache show --no-all-versions wordpress`;
  return cached('wordpress', stdout.match(/^Version: ([\d.]+)/m)[1], unpack);
}

/** The package is unpacked and not installed, because it depends on a system-wide web server. */
async function unpack(prefix) {
  const cwd = path.join(prefix, 'packages');
  fs.mkdirSync(cwd, { recursive: true });
  await execa({ cwd })`apt-get download ${PACKAGES}`;
  for (const file of fs.readdirSync(cwd)) await execa({ cwd })`dpkg-deb --extract ${file} .`;
  // Its relative links lead to the libraries of other packages, and its settings are under /etc.
  for (const name of ['javascript', 'php']) fs.symlinkSync(`/usr/share/${name}`, path.join(cwd, 'usr/share', name));
  for (const name of ['.htaccess', 'wp-config.php']) fs.rmSync(path.join(cwd, 'usr/share/wordpress', name));
  await execa({ cwd })`cp --recursive --dereference usr/share/wordpress ${prefix}/site`;
  fs.rmSync(cwd, { recursive: true });
}

export async function start(context) {
  const { prefix, folder, url, password, createDatabase } = context;
  const database = await createDatabase({ name: 'wordpress', password });
  const site = path.join(folder, 'site');
  await execa`cp --recursive ${prefix}/site ${site}`;
  writeFiles(site, {
    'wp-config.php': `<?php
define('DB_NAME', '${database.name}');
define('DB_USER', '${database.name}');
define('DB_PASSWORD', '${password}');
define('DB_HOST', 'localhost:${database.socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${url}');
define('WP_SITEURL', '${url}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`,
    'wp-content/mu-plugins/offline.php': `<?php
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site makes no requests.'));
foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");
`,
  });
  const image = chartPng([3, 5, 4, 8, 6]).toString('base64');
  await execa({ cwd: site, input: JSON.stringify({ ...SITE, password, image }) })`php ${SEED}`;
  await servePhp(context, site);
  const uploads = path.join(site, 'wp-content/uploads');
  return { signInPath: '/wp-admin/', user: 'ann', password, database, uploads };
}
