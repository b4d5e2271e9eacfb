import path from 'node:path';
import { execa } from 'execa';
import { FLOWS } from '../seeds/node-red.js';
import { jsonApi } from '../support/api.js';
import { writeFiles } from '../support/files.js';
import { cached } from '../support/install.js';

const VERSION = '4.1.18';

export function install() {
  const fill = (prefix) => execa`npm install --prefix ${prefix} --no-audit --no-fund node-red@${VERSION}`;
  return cached('node-red', VERSION, fill);
}

export async function start({ name, prefix, folder, port, servers }) {
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  writeFiles(folder, {
    'settings.js': `module.exports = ${JSON.stringify(settings)};`,
    'flows.json': JSON.stringify(FLOWS),
  });
  const program = path.join(prefix, 'node_modules/node-red/red.js');
  await servers.spawn(name, [process.execPath, program, '--userDir', folder, '--no-telemetry'], {
    address: port,
    env: { HOME: folder },
  });
  return {};
}

export const nodeRedApi = ({ url }) => jsonApi(url);
