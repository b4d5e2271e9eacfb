import path from 'node:path';
import { FILES } from '../seeds/jupyterlab.js';
import { writeFiles } from '../support/files.js';
import { installFromCondaForge } from '../support/install.js';

export const install = () => installFromCondaForge('jupyterlab', '4.6.4');

export async function start({ name, prefix, folder, port, password: token, servers }) {
  const [files, home] = ['files', 'home'].map((each) => path.join(folder, each));
  writeFiles(files, FILES);
  writeFiles(path.join(home, '.jupyter/lab/user-settings/@jupyterlab'), {
    'apputils-extension/notification.jupyterlab-settings': JSON.stringify({
      fetchNews: 'false',
      checkForUpdates: false,
    }),
  });
  const flags = [
    '--no-browser',
    '--allow-root',
    '--ip=127.0.0.1',
    `--port=${port}`,
    '--ServerApp.port_retries=0',
    '--LabApp.news_url=None',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  const PATH = `${prefix}/bin:${process.env.PATH}`;
  await servers.spawn(name, [`${prefix}/bin/jupyter-lab`, ...flags], {
    address: port,
    cwd: files,
    env: { PATH, HOME: home, SHELL: '/bin/sh', LANG: 'C.UTF-8', JUPYTER_TOKEN: token },
  });
  // The list of kernels' specifications sets the login cookie as any page does, and loads no editor.
  return { signInPath: `/api/kernelspecs?token=${token}`, token, files };
}
