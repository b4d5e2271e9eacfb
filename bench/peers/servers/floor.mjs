import path from 'node:path';
import { evaluateSource } from '../../../scripts/bundling.mjs';

const { chromeFlags } = await evaluateSource('src/core/browser/chrome-flags.ts');

/** A minimal server with Pillion's processes and threads. Its times are a lower bound for Pillion's. */
export const floor = {
  launch({ folder, browser, viewport }) {
    const launch = { profile: path.join(folder, 'profile'), display: 'headless', screen: viewport, extra: [] };
    const flags = chromeFlags({ ...launch, passwordStore: 'basic', root: false }).slice(0, -1);
    return {
      command: process.execPath,
      args: [path.join(import.meta.dirname, '..', 'floor', 'relay.mjs')],
      env: {
        FLOOR_BROWSER: JSON.stringify([browser, ...flags, '--remote-debugging-port=0']),
        FLOOR_VIEWPORT: JSON.stringify({ ...viewport, deviceScaleFactor: 1, mobile: false }),
        DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      },
    };
  },
  find: (snapshot, _, name) => snapshot.match(new RegExp(`^(\\d+) ${name}$`, 'm'))?.[1],
  drive({ call }) {
    const page = async (tool, args) => ({ page: (await call(tool, args)).text });
    return {
      go: (url) => page('go', { url }),
      snapshot: async () => (await call('snapshot')).text,
      click: (ref) => page('act', { ref }),
      fillForm: (fields, ref) => page('act', { fields, ref }),
      evaluate: async (expression) => JSON.parse((await call('evaluate', { expression })).text),
      screenshot: async () => (await call('screenshot')).image,
    };
  },
};
