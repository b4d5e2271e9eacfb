import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import which from 'which';
import { forNode } from '../../scripts/bundling.mjs';
import { makePillion, root } from '../support/pillion.js';
import { startSite } from '../support/site.js';
import { PASSWORD_FORM } from '../support/walls.js';

const python = which.sync('python3', { nothrow: true });
const site = await startSite();
const pillion = makePillion();
afterAll(async () => {
  const { lanes } = await pillion.status();
  await pillion.end().finally(site.close);
  expect(lanes, 'the examples end their lanes').toEqual([]);
});

const commands = {
  async TypeScript() {
    const source = path.join(root, 'examples/client.ts');
    if (process.features.typescript) return [process.execPath, source];
    const outfile = path.join(pillion.folder, 'client.mjs');
    const define = { 'import.meta.url': JSON.stringify(pathToFileURL(source)) };
    await build({ ...forNode, entryPoints: [source], outfile, define });
    return [process.execPath, outfile];
  },
  Python: () => [python, '-I', path.join(root, 'examples/client.py')],
};

test.concurrent.for(Object.keys(commands))('the %s client gets past a login', async (language, { expect, skip }) => {
  skip(language === 'Python' && !python, 'there is no python3');
  const [program, ...args] = await commands[language]();
  const run = (url) => execa(program, [...args, url], { env: pillion.env, reject: false });
  const [account, login, approval] = ['account', 'login', 'approval'].map((page) => `/${language}/${page}`);
  site.pages[account] = (_, response) => response.writeHead(302, { location: login }).end();
  site.pages[login] =
    `${PASSWORD_FORM}<script>new EventSource('${approval}').onmessage = () => { location = '${account}' }</script>`;
  const approving = site.hold(approval);

  const client = run(site.url(account));
  for await (const line of client.iterable({ from: 'stderr' })) {
    if (!line.startsWith('Your turn: http://127.0.0.1')) continue;
    // The person approves the sign-in on their phone.
    site.pages[account] = '<h1>Welcome, Zoë</h1>';
    (await approving).writeHead(200, { 'content-type': 'text/event-stream' }).end('data: yes\n\n');
  }
  const { exitCode, stdout, stderr } = await client;
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toContain('# Welcome, Zoë');

  const refused = await run('javascript:1');
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^\[\w+\] .+ -- /m) });
});
