import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { CONTACTS, MAILBOXES } from '../seeds/roundcube.js';
import { writeFiles } from '../support/files.js';
import { debianVersion, installFromDebian } from '../support/install.js';
import { smtpSink } from '../support/smtp-sink.js';
import { installDovecot, startDovecot } from './dovecot.js';
import { installPhp, servePhp } from './php.js';

const USER = 'ann@example.test';

export async function install() {
  await installPhp();
  await installDovecot();
  await installFromDebian(['roundcube-sqlite3', 'roundcube-core']);
  return { prefix: '/var/lib/roundcube', version: await debianVersion('roundcube-core') };
}

export async function start(context) {
  const { prefix, folder, password, servers } = context;
  const imap = await startDovecot(path.join(folder, 'dovecot'), { password, mailboxes: MAILBOXES, servers });
  const outbox = path.join(folder, 'outbox');
  const smtpPort = await servers.listen(smtpSink(outbox));
  const database = path.join(folder, 'roundcube.db');
  writeFiles(folder, {
    'config/defaults.inc.php': fs.readFileSync(path.join(prefix, 'config/defaults.inc.php')),
    'config/config.inc.php': `<?php
$config['db_dsnw'] = 'sqlite:///${database}';
$config['imap_host'] = '127.0.0.1:${imap.port}';
$config['smtp_host'] = '127.0.0.1:${smtpPort}';
$config['smtp_user'] = '';
$config['des_key'] = '${randomBytes(12).toString('hex')}';
$config['temp_dir'] = $config['log_dir'] = '${folder}';
$config['enable_spellcheck'] = false;
$config['session_lifetime'] = 600;
`,
  });
  const schema = fs.readFileSync(path.join(prefix, 'SQL/sqlite.initial.sql'), 'utf8');
  await runPhp(
    '(new SQLite3($argv[1]))->exec(stream_get_contents(STDIN));',
    database,
    `BEGIN; ${schema}; ${account()}; COMMIT`,
  );
  await servePhp(context, path.join(prefix, 'public_html'), { ROUNDCUBE_CONFIG_DIR: path.join(folder, 'config') });
  return { signInPath: '/', user: USER, password, database, maildir: imap.maildir, outbox };
}

/** Runs a query on Roundcube's own database, and gives its rows. */
export async function sqlite({ database }, query) {
  const code =
    'echo json_encode((new PDO("sqlite:$argv[1]"))->query(stream_get_contents(STDIN))->fetchAll(PDO::FETCH_NUM));';
  return JSON.parse((await runPhp(code, database, query)).stdout);
}

function runPhp(code, argument, input) {
  return execa({ input })`php -r ${code} ${argument}`;
}

function account() {
  const contacts = CONTACTS.map(({ name, email }) => {
    const [first, last] = name.split(' ');
    const vcard = `BEGIN:VCARD\r\nVERSION:3.0\r\nN:${last};${first};;;\r\nFN:${name}\r\nEMAIL;TYPE=WORK:${email}\r\nEND:VCARD`;
    return `(1, '${name}', '${first}', '${last}', '${email}', '${vcard}', ' ${name.toLowerCase()} ${email}')`;
  });
  return `INSERT INTO users (user_id, username, mail_host, language) VALUES (1, '${USER}', '127.0.0.1', 'en_US');
    INSERT INTO identities (user_id, standard, name, email) VALUES (1, 1, 'Ann Archer', '${USER}');
    INSERT INTO contacts (user_id, name, firstname, surname, email, vcard, words) VALUES ${contacts.join(', ')}`;
}
