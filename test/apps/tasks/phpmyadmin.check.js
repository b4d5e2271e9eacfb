import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sql } from '../applications/mariadb.js';
import { describeApplication, unique } from '../support/application.js';
import { downloadOf } from '../support/reports.js';
import { click, dblclick, download, fill, press, select, upload, wait } from '../support/steps.js';

const browse = (table) => `/index.php?route=/sql&db=shop&table=${table}`;

describeApplication('phpmyadmin', (app, openLane) => {
  const query = (statements) => sql(app.database, statements);
  /** A table for one task to change. It is dropped afterwards, so that the database's pages stay as they were seeded. */
  async function copyOfProducts({ onTestFinished }) {
    const table = unique('stock');
    await query(`CREATE TABLE ${table} LIKE products; INSERT INTO ${table} SELECT * FROM products LIMIT 5`);
    onTestFinished(() => query(`DROP TABLE ${table}`));
    return table;
  }

  test('meets the sign-in wall, signs in and counts the orders', async () => {
    const lane = await openLane({ isolated: true });
    expect(await lane.navigate(browse('orders'))).toMatch(/^blocked .*login/m);
    const page = await lane.act(
      fill('textbox "Username"', app.user),
      fill('textbox "Password"', app.password),
      click('button "Log in"'),
    );
    expect(page).not.toMatch(/^blocked/m);
    expect(page).toContain(`${await query('SELECT COUNT(*) FROM orders')} total`);
  });

  test('exports a table as CSV', async () => {
    const lane = await openLane();
    await lane.navigate(browse('orders'));
    const reply = await lane.act(
      click('link "Export" in navigation'),
      select('combobox "Format"', 'CSV'),
      download('button "Export"'),
    );
    const [, ...rows] = fs.readFileSync(downloadOf(reply), 'utf8').trim().split('\n');
    expect(rows.map((row) => JSON.parse(`[${row}]`))).toEqual(await query('SELECT * FROM orders'));
  });

  test('answers a question with a query in the SQL editor', async () => {
    const question = `SELECT city, SUM(quantity) AS units
FROM orders
  JOIN customers ON customers.id = customer_id
GROUP BY city
ORDER BY units DESC`;
    const lane = await openLane();
    await lane.navigate('/index.php?route=/database/sql&db=shop');
    await lane.act(fill('textbox ""', question), click('button "Go"'), wait('Showing rows'));
    const answer = await lane.read();
    for (const [city, units] of await query(question)) expect(answer).toContain(`| ${city} | ${units} |`);
  });

  test('corrects one cell in the grid', async (context) => {
    const table = await copyOfProducts(context);
    const lane = await openLane();
    await lane.navigate(browse(table));
    await lane.act(dblclick('"Slate Rug"'), press('Mod+a'), { do: 'type', text: 'Wool Rug\n' });
    await expect.poll(() => query(`SELECT id FROM ${table} WHERE name = 'Wool Rug'`)).toEqual([['3']]);
  });

  test('deletes the right row', async (context) => {
    const table = await copyOfProducts(context);
    const lane = await openLane();
    await lane.navigate(browse(table));
    await lane.act(click('link "Delete" in "Copper Teapot"'));
    await expect.poll(async () => (await query(`SELECT id FROM ${table}`)).join()).toBe('1,2,3,5');
  });

  test('imports rows from a CSV file', async (context) => {
    const table = await copyOfProducts(context);
    const lane = await openLane();
    await lane.navigate(browse(table));
    await lane.act(
      click('link "Import"'),
      upload('"Browse your computer"', lane.file('more.csv', '"6","Café table","120.00","2"\n')),
      click('button "Import"'),
    );
    await expect.poll(() => query(`SELECT * FROM ${table} WHERE id > 5`)).toEqual([['6', 'Café table', '120.00', '2']]);
  });
});
