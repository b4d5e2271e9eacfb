import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { failure } from './support/pillion.js';
import { listensOnTcp, processesOf } from './support/processes.js';
import { ownPillion, ownSite, sharePillion } from './support/shared.js';

const pages = { '/': '<title>Home</title><p>First</p><input type="file">', '/other': '<p>Second</p>' };

describe('the connection to Chrome', () => {
  async function start(settings) {
    const [pillion, site] = [ownPillion({ PILLION_DISPLAY: 'xvnc', ...settings }), await ownSite(pages)];
    const lane = await (await pillion.connect()).lane();
    await lane.open(site.url('/'));
    return {
      listening: processesOf(pillion.folder).filter(({ pid }) => listensOnTcp(pid)),
      webdriver: (await lane.call('evaluate', { expression: 'navigator.webdriver' })).returned,
    };
  }

  test('opens no port by default, and pages see an ordinary browser', async () => {
    expect(await start()).toEqual({ listening: [], webdriver: false });
  });

  test('opens a port under PILLION_DEBUG=port', async () => {
    const { listening, webdriver } = await start({ PILLION_DEBUG: 'port' });
    expect(listening.map(({ command }) => command)).toEqual([expect.stringContaining('--remote-debugging-port')]);
    expect(webdriver).toBe(false);
  });
});

describe('files', () => {
  const it = sharePillion(pages);
  const inFolder = (name) => path.join(it.pillion.folder, name);
  const savedBy = async (reply) => JSON.parse((await reply).match(/^saved (".*")$/m)[1]);

  test.for([
    ['read', { saveTo: '.mcp.json' }],
    ['observe', { saveTo: '.mcp.json' }],
    ['screenshot', { saveTo: '.mcp.json' }],
    ['traffic', { saveTo: '.mcp.json' }],
    ['storage', { do: 'save', path: '.mcp.json' }],
  ])("%s does not replace the person's file", async ([tool, args]) => {
    fs.writeFileSync(inFolder('.mcp.json'), 'theirs');
    const lane = (await it.pillion.connect({ args: ['--allow', 'storage'] })).inLane((await it.laneAt('/')).id);
    expect((await failure(lane.text(tool, args))).code).toBe('FILE_EXISTS');
    expect(fs.readFileSync(inFolder('.mcp.json'), 'utf8')).toBe('theirs');
  });

  test('saveTo replaces a file that Pillion wrote, even before a restart', async () => {
    await (await it.laneAt('/')).text('read', { saveTo: 'own.md' });
    await it.pillion.cli('stop', '--force');
    await (await it.laneAt('/other')).text('read', { saveTo: 'own.md' });
    expect(fs.readFileSync(inFolder('own.md'), 'utf8')).toBe('Second\n');
  });

  test('saveTo keeps its own file once that has been edited, even to the same size', async () => {
    const lane = await it.laneAt('/');
    await lane.text('read', { saveTo: 'edited.md' });
    fs.writeFileSync(inFolder('edited.md'), 'Fixed\n');
    expect((await failure(lane.text('read', { saveTo: 'edited.md' }))).code).toBe('FILE_EXISTS');
    expect(fs.readFileSync(inFolder('edited.md'), 'utf8')).toBe('Fixed\n');
  });

  test.for([
    ['the root', () => ({ cwd: '/' })],
    ['the home folder', () => ({ cwd: it.pillion.env.HOME })],
    ['a folder that holds the home folder', () => ({ cwd: path.dirname(it.pillion.env.HOME) })],
    ['a system folder', () => ({ cwd: '/etc' })],
    ['a client whose root is the home folder', () => ({ cwd: '/', roots: [it.pillion.env.HOME] })],
  ])('%s gives an agent no files, and relative paths start in the downloads folder', async ([, client]) => {
    const key = path.join(it.pillion.env.HOME, 'key');
    fs.writeFileSync(key, 'private');
    const lane = (await it.pillion.connect(client())).inLane((await it.laneAt('/')).id);
    for (const file of [key, '/etc/passwd']) {
      const refusal = await failure(lane.text('act', { steps: [{ do: 'upload', selector: 'input', values: [file] }] }));
      expect(refusal).toMatchObject({ code: 'PATH_NOT_ALLOWED', line: expect.stringContaining('--files') });
    }
    expect(await savedBy(lane.text('read', { saveTo: 'page.md' }))).toBe(inFolder('state/downloads/page.md'));
  });

  test('--files allows the home folder, and relative paths then start there', async () => {
    const { HOME } = it.pillion.env;
    const lane = (await it.pillion.connect({ cwd: HOME, args: ['--files', HOME] })).inLane((await it.laneAt('/')).id);
    expect(await savedBy(lane.text('read', { saveTo: 'page.md' }))).toBe(path.join(HOME, 'page.md'));
  });
});
