import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../applications/mariadb.js';
import { chartPng } from '../seeds/png.js';
import { describeApplication, unique } from '../support/application.js';
import { partOf, refOf } from '../support/reports.js';
import { check, click, fill, hover, press, select, type, upload, wait } from '../support/steps.js';

describeApplication('wordpress', (app, openLane) => {
  const query = (statements) => sql(app.database, statements);
  async function addDraft(title) {
    const [[id]] = await query(`INSERT INTO wp_posts
      (post_author, post_date, post_modified, post_title, post_status, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
      VALUES (1, NOW(), NOW(), '${title}', 'draft', '', '', '', '', '') RETURNING ID`);
    return id;
  }

  test('publishes a formatted post with an image', async () => {
    const title = unique('Spring planting ');
    const lane = await openLane();
    const picture = chartPng([2, 9, 4]);
    await lane.navigate('/wp-admin/post-new.php');
    await lane.act(
      wait('Add title'),
      fill('textbox "Add title"', title),
      // The editor replaces this empty block with a paragraph as soon as it is pressed.
      click('button "Add default block"'),
      type('Sow the beans '),
      press('Mod+b'),
      type('after the last frost'),
      press('Mod+b'),
      type('.\n## What to bring\n- Gloves\nA trowel\n\n/image'),
      click('option "Image"'),
      upload('button "Upload"', lane.file('beds.png', picture)),
      fill('textbox "Alt text"', 'Beds in use'),
    );
    await lane.act(click('button "Publish"'), click('button "Publish" in "Editor publish"'), wait('is now live'));

    const [[content]] = await query(
      `SELECT post_content FROM wp_posts WHERE post_title = '${title}' AND post_status = 'publish'`,
    );
    const html = content.replace(/<!--.*?-->|\n/g, '');
    expect(html).toContain(
      '<p>Sow the beans <strong>after the last frost</strong>.</p><h2>What to bring</h2><ul><li>Gloves</li><li>A trowel</li></ul>',
    );
    const [, file] = html.match(/<img src="[^"]*\/uploads\/([^"]+)" alt="Beds in use"/);
    expect(fs.readFileSync(path.join(app.uploads, file))).toEqual(picture);
  });

  test('renames and files a post with Quick Edit', async () => {
    const title = unique('Untitled notes ');
    const id = await addDraft(title);
    const lane = await openLane();
    await lane.navigate('/wp-admin/edit.php');
    await lane.act(
      hover(`link "${title}"`),
      click(`button "Quick edit" in "${title}"`),
      fill('textbox "Title"', `${title} on mulch`),
      check('checkbox "Advice"'),
      select('combobox "Status"', 'Pending Review'),
      click('button "Update"'),
    );
    const saved = `SELECT post_title, post_status, name FROM wp_posts JOIN wp_term_relationships ON object_id = ID
      JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id) WHERE ID = ${id}`;
    await expect.poll(() => query(saved)).toEqual([[`${title} on mulch`, 'pending', 'Advice']]);
  });

  test('moves two of three drafts to the bin', async () => {
    const stem = unique('Old idea ');
    for (const letter of 'ABC') await addDraft(`${stem} ${letter}`);
    const lane = await openLane();
    await lane.navigate('/wp-admin/edit.php');
    const page = await lane.act(fill('searchbox "Search Posts"', stem), press('Enter'));
    const reply = await lane.act(
      check(`checkbox "Select ${stem} A"`),
      check(`checkbox "Select ${stem} C"`),
      select(refOf(page, 'combobox "Select bulk action"'), 'Move to Trash'),
      click(refOf(page, 'button "Apply"')),
    );
    expect(reply).toContain('2 posts moved to the Trash');
    const statuses = await query(
      `SELECT post_status FROM wp_posts WHERE post_type = 'post' AND post_title LIKE '${stem}%' ORDER BY post_title`,
    );
    expect(statuses.flat()).toEqual(['trash', 'draft', 'trash']);
  });

  test('approves a waiting comment with a reply', async () => {
    const question = unique('Is there room on plot ');
    const [[id]] = await query(`INSERT INTO wp_comments
      (comment_post_ID, comment_author, comment_content, comment_approved, comment_date, comment_date_gmt)
      VALUES (103, 'Greta Dahl', '${question}', '0', NOW(), NOW()) RETURNING comment_ID`);
    const lane = await openLane();
    await lane.navigate('/wp-admin/edit-comments.php');
    await lane.act(
      hover(`"${question}"`),
      click(`button "Reply to this comment" in "${question}"`),
      fill('textbox "Comment"', 'Yes, from March.'),
      click('button "Approve and Reply"'),
    );
    const thread = `SELECT comment_content, comment_approved FROM wp_comments WHERE ${id} IN (comment_ID, comment_parent) ORDER BY comment_ID`;
    await expect
      .poll(() => query(thread))
      .toEqual([
        [question, '1'],
        ['Yes, from March.', '1'],
      ]);
  });

  test('adds a user as an editor', async () => {
    const login = unique('kemi');
    const lane = await openLane();
    await lane.navigate('/wp-admin/users.php');
    await lane.act(
      click('link "Add New" in main'),
      fill('textbox "Username"', login),
      fill('textbox "Email"', `${login}@example.test`),
      select('combobox "Role"', 'Editor'),
      click('button "Add New User"'),
    );
    const [[email, roles]] = await query(`SELECT user_email, meta_value FROM wp_users JOIN wp_usermeta ON user_id = ID
      WHERE user_login = '${login}' AND meta_key = 'wp_capabilities'`);
    expect([email, roles]).toEqual([`${login}@example.test`, 'a:1:{s:6:"editor";b:1;}']);
  });

  test('tells the price in a post from the one that is struck out', async () => {
    const [[content]] = await query('SELECT post_content FROM wp_posts WHERE ID = 101');
    const [, before, now] = content.match(/<s>(.+?)<\/s> (.+?)</);
    const lane = await openLane();
    const page = await lane.navigate('/?p=101');
    expect(partOf(page, 'row', 'Potatoes')).toContain(`~~${before}~~ ${now}`);
  });
});
