import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { afterEach, expect, test } from 'vitest';
import which from 'which';
import { forNode } from '../../scripts/bundling.mjs';
import { root } from '../support/pillion.js';
import { sharePillion } from '../support/shared.js';
import { thorough } from '../support/thorough.js';
import { PASSWORD_FORM } from '../support/walls.js';

const python = which.sync('python3', { nothrow: true });
const shared = sharePillion();
afterEach(async () => expect((await shared.pillion.status()).lanes, 'an example ends its lane').toEqual([]));

const commands = {
  async TypeScript() {
    const source = path.join(root, 'examples/client.ts');
    if (process.features.typescript) return [process.execPath, source];
    const outfile = path.join(shared.pillion.folder, 'client.mjs');
    const define = { 'import.meta.url': JSON.stringify(pathToFileURL(source)) };
    await build({ ...forNode, entryPoints: [source], outfile, define });
    return [process.execPath, outfile];
  },
  Python: () => [python, '-I', path.join(root, 'examples/client.py')],
};

test('the TypeScript client gets past a login', () => passLogin('TypeScript'));

thorough('the Python client gets past a login', ({ skip }) => {
  skip(!python, 'there is no python3');
  return passLogin('Python');
});

thorough.for(Object.keys(commands))("the %s client prints a failed call's error", async (language, { skip }) => {
  skip(language === 'Python' && !python, 'there is no python3');
  const [program, ...args] = await commands[language]();
  const refused = await execa(program, [...args, 'javascript:1'], { env: shared.pillion.env, reject: false });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^\[\w+\] .+ -- /m) });
});

async function passLogin(language) {
  const { site, pillion } = shared;
  const [program, ...args] = await commands[language]();
  const [account, login, approval] = ['account', 'login', 'approval'].map((page) => `/${language}/${page}`);
  site.pages[account] = (_, response) => response.writeHead(302, { location: login }).end();
  site.pages[login] =
    `${PASSWORD_FORM}<script>new EventSource('${approval}').onmessage = () => { location = '${account}' }</script>`;
  const approving = site.hold(approval);

  const client = execa(program, [...args, site.url(account)], { env: pillion.env, reject: false });
  for await (const line of client.iterable({ from: 'stderr' })) {
    if (!line.startsWith('Your turn: http://127.0.0.1')) continue;
    // The person approves the sign-in on their phone.
    site.pages[account] = '<h1>Welcome, Zoë</h1>';
    (await approving).writeHead(200, { 'content-type': 'text/event-stream' }).end('data: yes\n\n');
  }
  const { exitCode, stdout, stderr } = await client;
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toContain('# Welcome, Zoë');
}
