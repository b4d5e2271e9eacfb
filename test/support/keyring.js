import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import which from 'which';

export const HAS_KEYRING = ['dbus-daemon', 'gnome-keyring-daemon', 'script'].every((name) =>
  which.sync(name, { nothrow: true }),
);

/** Starts gnome-keyring on a session bus of its own, which starts no other service. `lock` locks it. */
export async function startKeyring({ PATH, HOME, DBUS_SESSION_BUS_ADDRESS }, folder) {
  const config = path.join(folder, 'bus.conf');
  const allowed = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  fs.writeFileSync(
    config,
    `<busconfig><listen>${DBUS_SESSION_BUS_ADDRESS}</listen><policy context="default">${allowed}</policy></busconfig>`,
  );
  const options = { env: { PATH, HOME, DBUS_SESSION_BUS_ADDRESS }, extendEnv: false, reject: false };
  const start = (program, args, input) => {
    const started = execa(program, args, { ...options, input });
    onTestFinished(() => void started.kill());
    return started;
  };
  await once(start('dbus-daemon', [`--config-file=${config}`, '--print-address']).stdout, 'data');
  start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], 'password');
  const ask = [
    '--print-reply',
    '--dest=org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    'org.freedesktop.Secret.Service.ReadAlias',
    'string:default',
  ];
  await expect
    .poll(async () => (await execa('dbus-send', ask, options)).stdout, { timeout: 20_000 })
    .toContain('login');
  const lock = [...ask.slice(0, 3), 'org.freedesktop.Secret.Service.Lock', `array:objpath:${ask[2]}/collection/login`];
  return { lock: () => execa('dbus-send', lock, { ...options, reject: true }) };
}
