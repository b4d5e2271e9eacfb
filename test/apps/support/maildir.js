import fs from 'node:fs';
import path from 'node:path';

/** Writes a mailbox whose mails have the uids 1, 2 and so on. A mail's `flags` are maildir's letters, such as S for seen. */
export function writeMailbox(maildir, mailbox, mails) {
  const folder = folderOf(maildir, mailbox);
  for (const part of ['cur', 'new', 'tmp']) fs.mkdirSync(path.join(folder, part), { recursive: true });
  const names = mails.map((_, index) => `${1_700_000_000 + index}.seed`);
  mails.forEach(({ source, flags, date }, index) => {
    const file = path.join(folder, 'cur', `${names[index]}:2,${flags}`);
    fs.writeFileSync(file, source);
    fs.utimesSync(file, date, date);
  });
  const uids = names.map((name, index) => `${index + 1} :${name}\n`);
  fs.writeFileSync(path.join(folder, 'dovecot-uidlist'), `3 V1700000000 N${mails.length + 1}\n${uids.join('')}`);
}

/** The subject and the flags of each mail in a mailbox. */
export function readMailbox(maildir, mailbox) {
  return ['cur', 'new'].flatMap((part) => {
    const folder = path.join(folderOf(maildir, mailbox), part);
    return fs.readdirSync(folder).map((name) => ({
      subject: fs.readFileSync(path.join(folder, name), 'utf8').match(/^Subject: (.*)/m)?.[1],
      flags: name.split(':2,')[1] ?? '',
    }));
  });
}

/** Delivers a mail as a mail server would. */
export function deliver(maildir, mailbox, { source }) {
  const [temporary, final] = ['tmp', 'new'].map((part) =>
    path.join(folderOf(maildir, mailbox), part, `${Date.now()}.${process.hrtime.bigint()}`),
  );
  fs.writeFileSync(temporary, source);
  fs.renameSync(temporary, final);
}

function folderOf(maildir, mailbox) {
  return mailbox === 'INBOX' ? maildir : path.join(maildir, `.${mailbox}`);
}
