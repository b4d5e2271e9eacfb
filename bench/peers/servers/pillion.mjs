import path from 'node:path';
import { root } from '../../../scripts/bundling.mjs';

/** `uncut` takes each snapshot whole, through a file, which is the work that the peers do. */
export function pillion({ uncut }) {
  return {
    launch: ({ folder, browser, viewport }) => ({
      command: process.execPath,
      args: [path.join(root, 'dist', 'pillion.js'), 'serve'],
      env: {
        PILLION_STATE: path.join(folder, 'state'),
        PILLION_CHROME: browser,
        PILLION_DISPLAY: 'headless',
        PILLION_SCREEN: `${viewport.width}x${viewport.height}`,
        PILLION_PRESENTER: 'web',
      },
    }),
    find: (snapshot, role, name) => snapshot.match(`(e\\d+) ${role} "${name}`)?.[1],
    drive: (connection) => drive(connection, uncut),
  };
}

function drive({ call, readFile }, uncut) {
  let lane;
  async function tool(name, args) {
    lane ??= (await call('openLane')).text;
    return call(name, { lane, ...args });
  }
  async function report(name, args) {
    const { text } = await tool(name, args);
    return /^page$/m.test(text) ? { page: text } : { changes: text };
  }
  const act = (...steps) => report('act', { steps });
  return {
    go: (url) => report('navigate', { url }),
    async snapshot() {
      if (!uncut) return (await tool('observe')).text;
      await tool('observe', { saveTo: 'report.txt' });
      return readFile('report.txt');
    },
    click: (ref) => act({ do: 'click', ref }),
    fillForm: (fields, submit) => act(...fields.map(stepOf), { do: 'click', ref: submit }),
    waitFor: (text) => act({ do: 'wait', text }),
    evaluate: async (expression) => JSON.parse((await tool('evaluate', { expression })).text).returned,
    screenshot: async () => (await tool('screenshot', { format: 'png' })).image,
  };
}

function stepOf({ ref, role, value }) {
  if (role === 'checkbox') return { do: 'check', ref };
  return role === 'combobox' ? { do: 'select', ref, values: [value] } : { do: 'fill', ref, text: value };
}
