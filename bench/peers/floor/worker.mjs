import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { look, pointOf } from './in-page.mjs';

// The fewest commands that do each task with real input. Nothing is checked, guarded, recorded or waited for.

let tab;

async function launch() {
  const [browser, ...flags] = JSON.parse(process.env.FLOOR_BROWSER);
  const { stderr } = spawn(browser, flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  const address = new Promise((resolve) =>
    stderr.on('data', (words) => {
      said += words;
      if (/ws:\S+\s/.test(said)) resolve(said.match(/ws:\S+/)[0]);
    }),
  );
  const { WebSocket } = await import('ws');
  const client = await connect(new WebSocket(await address, { perMessageDeflate: false }));
  const attached = once(client, 'Target.attachedToTarget');
  const pages = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'page' }] };
  await client.send('Target.setAutoAttach', pages);
  const [{ sessionId }] = await attached;
  const send = (method, params) => client.send(method, params, sessionId);
  send('Page.enable');
  send('Emulation.setDeviceMetricsOverride', JSON.parse(process.env.FLOOR_VIEWPORT));
  // The blank page that Chrome starts with would otherwise cut across the first navigation.
  await send('Runtime.evaluate', { expression: '0' });
  return { send, loaded: () => once(client, 'Page.loadEventFired') };
}

/** Emits each event by its name, and each answer by its id. */
async function connect(socket) {
  const client = new EventEmitter();
  let lastId = 0;
  socket.on('message', (data) => {
    const { id, method, params, result } = JSON.parse(data);
    client.emit(id ?? method, result ?? params);
  });
  client.send = (method, params, sessionId) => {
    socket.send(JSON.stringify({ id: ++lastId, method, params, sessionId }));
    return new Promise((resolve) => client.once(lastId, resolve));
  };
  await once(socket, 'open');
  return client;
}

async function evaluate(expression) {
  return (await tab.send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
}

const snapshot = () => evaluate(`(globalThis.look ??= ${look})()`);

async function click(ref) {
  const point = await evaluate(`(${pointOf})(${ref})`);
  const mouse = (type) => tab.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
  await Promise.all(['mouseMoved', 'mousePressed', 'mouseReleased'].map(mouse));
}

async function setField({ ref, role, value }) {
  if (role === 'checkbox') return click(ref);
  await evaluate(`controls[${ref}].focus()`);
  if (role === 'combobox') return tab.send('Input.dispatchKeyEvent', { type: 'char', text: value[0] });
  return tab.send('Input.insertText', { text: value });
}

const tools = {
  async go({ url }) {
    tab ??= await launch();
    await Promise.all([tab.loaded(), tab.send('Page.navigate', { url })]);
    return snapshot();
  },
  snapshot,
  async act({ fields = [], ref }) {
    for (const field of fields) await setField(field);
    await click(ref);
    return snapshot();
  },
  evaluate: async ({ expression }) => JSON.stringify(await evaluate(expression)),
  screenshot: () => tab.send('Page.captureScreenshot', { optimizeForSpeed: true }),
};

parentPort.on('message', async ({ id, name, arguments: args }) => {
  const answer = await tools[name](args);
  const part = typeof answer === 'string' ? { type: 'text', text: answer } : { type: 'image', ...answer };
  parentPort.postMessage({ id, result: { content: [part] } });
});
