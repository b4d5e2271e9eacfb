import fs from 'node:fs';
import path from 'node:path';
import { widgetPages } from '../test/support/widgets/pages.js';
import { scenes } from '../test/support/widgets/scenes.js';
import { compareWithChrome } from './agreement-count.mjs';

const MANUALS = {
  'python3.11-doc': '/usr/share/doc/python3.11/html',
  'postgresql-doc-15': '/usr/share/doc/postgresql-doc-15/html',
};
const PAGES_A_MANUAL = 40;
const TARGET = 0.99;
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** The share of Chrome's visible controls that a report gives with the same role and name. */
export async function agreement(fixture) {
  const absent = Object.keys(MANUALS).filter((name) => !fs.existsSync(MANUALS[name]));
  if (absent.length > 0) throw new Error(`the documents are missing -- apt-get install ${absent.join(' ')}`);
  const { call, script } = await (await fixture.connect({}, ['--files', fixture.folder])).openLane();
  const go = (address) => `await page.goto(${JSON.stringify(fixture.site.url(address))});`;

  async function measure(name, sources) {
    let [total, unseen] = [0, 0];
    const missing = [];
    for (const source of sources) {
      await script(source, { checkWall: false });
      const found = await compareWithChrome(call, fixture.folder);
      total += found.total;
      unseen += found.unseen;
      missing.push(...found.missing);
    }
    const share = 1 - missing.length / total;
    const value = `${(Math.floor(share * 10_000) / 100).toFixed(2)}% (${total - missing.length} of ${total})`;
    return [
      { name: `${name}, ${sources.length} views`, value, target: `at least ${TARGET * 100}%`, met: share >= TARGET },
      { name: '  left aside as not visible', value: unseen },
      ...[...new Set(missing.map(roleOf))].map((role) => {
        const ofRole = missing.filter((key) => roleOf(key) === role);
        return { name: '  not in the report', value: `${ofRole.length}, such as ${ofRole[0]}` };
      }),
    ];
  }

  Object.assign(fixture.site.pages, widgetPages());
  const views = Object.entries(scenes).flatMap(([app, [first, ...rest]]) => [go(`/${app}`) + first, ...rest]);
  const figures = await measure('widget libraries', views);
  for (const [name, folder] of Object.entries(MANUALS)) {
    const pages = serve(fixture.site, name, folder).filter((address) => address.endsWith('.html'));
    const sample = Array.from(
      { length: PAGES_A_MANUAL },
      (_, index) => pages[Math.floor((index * pages.length) / PAGES_A_MANUAL)],
    );
    figures.push(...(await measure(name, sample.map(go))));
  }
  return figures;
}

const roleOf = (key) => key.split(' ')[0];

/** Puts a folder's files on the site, and gives their paths in order. */
function serve(site, name, folder) {
  return fs
    .readdirSync(folder, { recursive: true })
    .sort()
    .map((file) => {
      site.pages[`/${name}/${file}`] = (_, response) =>
        fs.readFile(path.join(folder, file), (error, content) =>
          response
            .writeHead(error ? 404 : 200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' })
            .end(content),
        );
      return `/${name}/${file}`;
    });
}
