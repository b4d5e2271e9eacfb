import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import getPort from 'get-port';
import { makeServers } from '../support/servers.js';
import * as gitea from './gitea.js';
import * as jupyterlab from './jupyterlab.js';
import { startMariadb } from './mariadb.js';
import * as nodeRed from './node-red.js';
import * as phpmyadmin from './phpmyadmin.js';
import * as roundcube from './roundcube.js';
import * as wordpress from './wordpress.js';

/**
 * Each module exports `install()`, which gives what was installed, and `start(context)`, which starts and seeds the
 * application and gives what the checks need to know of it, as JSON.
 */
const APPLICATIONS = { 'node-red': nodeRed, jupyterlab, gitea, wordpress, roundcube, phpmyadmin };

export function chosenNames() {
  const known = Object.keys(APPLICATIONS);
  const names = process.env.PILLION_TEST_APPS?.split(',') ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  throw new Error(`PILLION_TEST_APPS names "${unknown}" -- choose from ${known.join(', ')}`);
}

/** Installs what is missing, then starts the applications with fresh data. `stop` ends them and removes the data. */
export async function startApplications(names) {
  const installed = {};
  for (const name of names) installed[name] = await APPLICATIONS[name].install();

  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-apps-')));
  // Gitea and Dovecot refuse to run as root, so another user must be able to reach their folders.
  fs.chmodSync(folder, 0o711);
  const servers = makeServers(folder);
  const stop = async () => {
    await servers.stop();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  const makeFolder = (name) => fs.mkdirSync(path.join(folder, name), { recursive: true });

  let mariadb;
  async function createDatabase(account) {
    mariadb ??= startMariadb(makeFolder('mariadb'), servers);
    return (await mariadb).createDatabase(account);
  }
  async function start(name) {
    const port = await getPort({ host: '127.0.0.1' });
    const app = { name, version: installed[name].version, url: `http://127.0.0.1:${port}`, folder: makeFolder(name) };
    const password = randomBytes(9).toString('hex');
    const context = { ...app, prefix: installed[name].prefix, port, password, servers, createDatabase };
    return [name, { ...app, ...(await APPLICATIONS[name].start(context)) }];
  }

  // Every start must have ended before `stop`, or a late one would leave its server running.
  const results = await Promise.allSettled(names.map(start));
  const failed = results.find(({ status }) => status === 'rejected');
  if (!failed) return { apps: Object.fromEntries(results.map(({ value }) => value)), folder, stop };
  await stop();
  throw failed.reason;
}
