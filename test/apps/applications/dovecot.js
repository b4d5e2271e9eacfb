import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { writeFiles } from '../support/files.js';
import { installFromDebian } from '../support/install.js';
import { writeMailbox } from '../support/maildir.js';
import { unprivilegedOwnerOf } from '../support/unprivileged.js';

export const installDovecot = () => installFromDebian(['dovecot-imapd'], { services: ['dovecot'] });

/** Starts an IMAP server with one maildir, which any user name opens with `password`. */
export async function startDovecot(folder, { password, mailboxes, servers }) {
  const maildir = path.join(folder, 'Maildir');
  for (const [name, mails] of Object.entries(mailboxes)) writeMailbox(maildir, name, mails);
  fs.writeFileSync(path.join(maildir, 'subscriptions'), `${Object.keys(mailboxes).join('\n')}\n`);
  const owner = await unprivilegedOwnerOf(folder);
  const { stdout: user } = await execa`id --user --name ${owner.uid}`;
  const { stdout: group } = await execa`id --group --name ${owner.uid}`;
  const port = await getPort({ host: '127.0.0.1' });
  writeFiles(folder, {
    'dovecot.conf': `protocols = imap
listen = 127.0.0.1
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/dovecot.log
ssl = no
default_login_user = ${user}
default_internal_user = ${user}
default_internal_group = ${group}
mail_location = maildir:${maildir}
mail_fsync = never
passdb {
  driver = static
  args = password=${password}
}
userdb {
  driver = static
  args = uid=${owner.uid} gid=${owner.gid} home=${folder}
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`,
  });
  await servers.spawn('dovecot', ['/usr/sbin/dovecot', '-F', '-c', `${folder}/dovecot.conf`], {
    address: port,
    ...owner,
  });
  return { port, maildir };
}
