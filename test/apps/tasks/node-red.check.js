import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { nodeRedApi } from '../applications/node-red.js';
import { flow } from '../seeds/node-red.js';
import { describeApplication, unique } from '../support/application.js';
import { downloadOf } from '../support/reports.js';
import { click, dblclick, download, drag, fill, press, wait } from '../support/steps.js';

const GREETING = `const { name } = msg.req.query;
if (name) {
    msg.payload = { greeting: "Hello, " + name };
} else {
    msg.statusCode = 400;
}
return msg;`;

describeApplication('node-red', (app, openLane) => {
  const api = (...call) => nodeRedApi(app)(...call);
  /** Opens a flow that is removed after the task. `nodesOf` gets a prefix that makes ids and addresses unique. */
  async function openFlow(nodesOf) {
    const prefix = unique('task');
    const [{ label }, ...nodes] = flow('', prefix, nodesOf(prefix));
    const { id } = await api('/flow', { label, nodes });
    onTestFinished(() => api(`/flow/${id}`, undefined, 'DELETE'));
    const lane = await openLane();
    await lane.navigate(`/#flow/${id}`);
    await lane.act(wait(label));
    return { lane, prefix, deployed: () => api(`/flow/${id}`) };
  }

  test('writes a function node and deploys it', async () => {
    const { lane, prefix, deployed } = await openFlow((id) => [
      [`${id}a`, 'http in', 130, 80, [[`${id}b`]], { name: 'Request', url: `/${id}`, method: 'get' }],
      [`${id}b`, 'function', 300, 80, [[`${id}c`]], { name: 'Greet', func: 'return msg;', outputs: 1 }],
      [`${id}c`, 'http response', 470, 80, [], { name: 'Answer' }],
    ]);
    await lane.act(
      dblclick('"Greet"'),
      fill('textbox "Editor content"', GREETING),
      click('button "Done"'),
      click('"Deploy"'),
    );
    await expect.poll(() => api(`/${prefix}?name=Ann`)).toEqual({ greeting: 'Hello, Ann' });
    expect((await deployed()).nodes.find(({ name }) => name === 'Greet').func).toBe(GREETING);
  });

  test('imports nodes from JSON and deploys them', async () => {
    const { lane, prefix } = await openFlow(() => []);
    const [, ...nodes] = flow('', '', [
      [`${prefix}a`, 'http in', 130, 80, [[`${prefix}b`]], { url: `/${prefix}`, method: 'post' }],
      [`${prefix}b`, 'http response', 400, 80, [], {}],
    ]);
    await lane.act(
      press('Mod+i'),
      fill('textbox in "Import nodes"', JSON.stringify(nodes)),
      click('button "Import"'),
      // The imported nodes follow the pointer until a click puts them down.
      { do: 'click', x: 500, y: 300 },
      click('"Deploy"'),
    );
    await expect.poll(() => api(`/${prefix}`, { echo: 1 })).toEqual({ echo: 1 });
  });

  test('drags a node from the palette, names it and deploys it', async () => {
    const { lane, deployed } = await openFlow((id) => [[`${id}a`, 'comment', 300, 200, [], { name: 'Put it here' }]]);
    await lane.act(
      drag('"debug"', '"Put it here"'),
      press('Enter'),
      fill('textbox "Name"', 'Watch'),
      click('button "Done"'),
      click('"Deploy"'),
    );
    await expect
      .poll(async () => (await deployed()).nodes)
      .toContainEqual(expect.objectContaining({ type: 'debug', name: 'Watch' }));
  });

  test('exports a flow to a file', async () => {
    const lane = await openLane();
    await lane.navigate('/#flow/sensors');
    const reply = await lane.act(
      wait('To Celsius'),
      press('Mod+e'),
      click('"current flow"'),
      download('button "Download"'),
    );
    const namesOf = (nodes) => nodes.flatMap(({ name }) => name ?? []);
    expect(namesOf(JSON.parse(fs.readFileSync(downloadOf(reply), 'utf8')))).toEqual(
      namesOf((await api('/flow/sensors')).nodes),
    );
  });

  test('renames a flow', async () => {
    const { lane, prefix, deployed } = await openFlow(() => []);
    await lane.act(
      dblclick(`link "${prefix}"`),
      fill('textbox "Name"', 'Night shift'),
      click('button "Done"'),
      click('"Deploy"'),
    );
    await expect.poll(async () => (await deployed()).label).toBe('Night shift');
  });
});
