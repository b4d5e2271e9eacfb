import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sqlite } from '../applications/roundcube.js';
import { person } from '../seeds/people.js';
import { INVOICE, mail } from '../seeds/roundcube.js';
import { describeApplication, unique } from '../support/application.js';
import { deliver, readMailbox } from '../support/maildir.js';
import { partsOf } from '../support/reports.js';
import { click, drag, fill, type, upload, wait } from '../support/steps.js';

describeApplication('roundcube', (app, openLane) => {
  const find = (mailbox, subject) => readMailbox(app.maildir, mailbox).find((each) => each.subject === subject);
  const sent = (subject) =>
    fs
      .readdirSync(app.outbox)
      .map((name) => fs.readFileSync(path.join(app.outbox, name), 'utf8'))
      .find((source) => source.includes(`\nSubject: ${subject}\n`));
  function receive(stem) {
    const subject = unique(stem);
    deliver(app.maildir, 'INBOX', mail({ subject, from: person(1) }));
    return subject;
  }

  test('meets the sign-in wall, and signs in', async () => {
    const lane = await openLane({ isolated: true });
    expect(await lane.navigate('/')).toMatch(/^blocked .*login/m);
    const inbox = await lane.act(
      fill('textbox "Username"', app.user),
      fill('textbox "Password"', app.password),
      click('button "Login"'),
    );
    expect(inbox).not.toMatch(/^blocked/m);
    expect(await sqlite(app, "SELECT last_login > datetime('now', '-3 minutes') FROM users")).toEqual([[1]]);
  });

  test('tells which mails are unread', async () => {
    const lane = await openLane();
    const rows = partsOf(await lane.navigate('/?_task=mail'), 'row').filter((row) => row.includes('Unread'));
    const unread = readMailbox(app.maildir, 'INBOX').filter(({ flags }) => !flags.includes('S'));
    expect(rows.map((row) => row.match(/link "(.*?)"/)[1]).sort()).toEqual(unread.map(({ subject }) => subject).sort());
  });

  test('reads the total on the second page of a PDF attachment', async () => {
    const lane = await openLane();
    await lane.navigate('/?_task=mail');
    const reply = await lane.act(click(`link "${INVOICE.subject}"`), click(`link "${INVOICE.file}"`));
    const [, tab] = reply.match(/^opened (\w+)/m);
    expect(await lane.read({ tab, query: 'total due' })).toContain(`Total due: ${INVOICE.total} EUR`);
  });

  test('sends a mail with an attachment to a contact', async () => {
    const subject = unique('Rota for week ');
    const rota = 'day,name\nMonday,Ann\n';
    const lane = await openLane();
    await lane.navigate('/?_task=mail');
    await lane.act(
      click('"Compose"'),
      type('Carl', 'combobox in "To"'),
      click('option "Carla Conti"'),
      fill('textbox "Subject"', subject),
      fill('textbox ""', 'Hello Carla,\n\nThe rota is attached.'),
      upload('button "Attach a file"', lane.file('rota.csv', rota)),
      click('button "Send"'),
    );
    await expect.poll(() => sent(subject)).toMatch(/^To: Carla Conti <carla.conti@example.test>$/m);
    expect(sent(subject)).toContain('Hello Carla,\n\nThe rota is attached.');
    expect(sent(subject)).toContain(btoa(rota));
  });

  test('replies to a mail', async () => {
    const subject = receive('Are you free on day ');
    const lane = await openLane();
    await lane.navigate('/?_task=mail');
    await lane.act(
      click(`link "${subject}"`),
      click('button "Reply"'),
      type('Yes, all afternoon.', 'textbox ""'),
      click('button "Send"'),
    );
    await expect.poll(() => find('INBOX', subject).flags).toBe('RS');
    expect(sent(`Re: ${subject}`)).toMatch(/^> A short note.*Yes, all afternoon\./ms);
  });

  test('drags a mail into the archive', async () => {
    const subject = receive('Receipt ');
    const lane = await openLane();
    await lane.navigate('/?_task=mail');
    // Roundcube ignores a drop while it loads the preview that the press asks for, so that is loaded first.
    await lane.act(click(`link "${subject}"`), wait('A short note'), drag(`link "${subject}"`, 'link "Archive"'));
    await expect.poll(() => find('Archive', subject)).toBeDefined();
    await expect.poll(() => find('INBOX', subject)).toBeUndefined();
  });

  test('adds a contact', async () => {
    const surname = unique('Lind');
    const lane = await openLane();
    await lane.navigate('/?_task=addressbook');
    await lane.act(
      click('button "Create"'),
      fill('textbox "First Name"', 'Åsa'),
      fill('textbox "Last Name"', surname),
      fill('textbox "Email"', 'asa@example.test'),
      click('button "Save"'),
    );
    await expect
      .poll(() => sqlite(app, `SELECT firstname, email FROM contacts WHERE surname = '${surname}'`))
      .toEqual([['Åsa', 'asa@example.test']]);
  });
});
