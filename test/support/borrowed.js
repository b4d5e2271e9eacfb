import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { executable, leanFlags } from './chromium.js';

/** A browser that Pillion did not start. `port` is the one that it debugs on. */
export async function startBrowser(profile, flags, env) {
  const portFile = path.join(profile, 'DevToolsActivePort');
  fs.rmSync(portFile, { force: true });
  const usual = [
    ...leanFlags,
    '--no-sandbox',
    '--no-first-run',
    '--password-store=basic',
    `--user-data-dir=${profile}`,
  ];
  const program = execa(executable, [...usual, ...flags], { env, reject: false, detached: true, stdio: 'ignore' });
  const end = async () => {
    if (program.exitCode === null && !program.signalCode) process.kill(-program.pid, 'SIGKILL');
    await program;
  };
  const fixed = flags.join().match(/debugging-port=([1-9]\d*)/)?.[1];
  const portOf = () => fixed ?? fs.readFileSync(portFile, 'utf8').match(/^\d+(?=\n)/)[0];
  await expect.poll(() => fetch(`http://127.0.0.1:${portOf()}/json/version`)).toBeTruthy();
  return { pid: program.pid, port: portOf(), end };
}

/** The person's everyday Chrome, in the usual folder, with remote debugging turned on as they would do it. */
export function startEverydayChrome(home, desktop, urls) {
  const profile = path.join(home, '.config', 'chromium');
  fs.mkdirSync(profile, { recursive: true });
  const allowed = { devtools: { remote_debugging: { 'user-enabled': true } } };
  fs.writeFileSync(path.join(profile, 'Local State'), JSON.stringify(allowed));
  return startBrowser(profile, urls, { ...desktop.env, HOME: home });
}
