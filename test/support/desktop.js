import { once } from 'node:events';
import { execa } from 'execa';
import { locate } from '../../src/actors/display/programs.ts';

/** Whether any of these programs is not installed. */
export const lacks = (...programs) => programs.some((program) => !locate(program));

/** Starts a program, and waits for its first output, which is given as `said`. */
export async function startUntilOutput(file, args, env) {
  const program = execa(locate(file), args, { env, reject: false, stderr: 'ignore' });
  const [said] = await once(program.stdout, 'data');
  return { said: String(said).trim(), program, end: () => program.kill() && program };
}

/** Starts an X display with a window manager, as a stand-in for the person's desktop. */
export async function startDesktop() {
  const x = await startUntilOutput('Xvnc', '-displayfd 1 -rfbport -1 -nolisten tcp -geometry 1800x1000'.split(' '));
  const env = { DISPLAY: `:${x.said}` };
  const manager = await startUntilOutput('openbox', ['--sm-disable', '--startup', 'echo managing'], env);
  const run = async (file, ...args) => (await execa(file, args.map(String), { env, reject: false })).stdout;

  /** The windows from back to front, as the window manager has them. */
  async function windows() {
    const ids = (await run('xprop', '-root', '_NET_CLIENT_LIST_STACKING')).match(/0x\w+/g) ?? [];
    return Promise.all(
      ids.map(async (id) => {
        const info = await run('xwininfo', '-id', id);
        const [x, y, width, height] = ['upper-left X', 'upper-left Y', 'Width', 'Height'].map((name) =>
          Number(info.match(new RegExp(`${name}: +(-?\\d+)`))?.[1]),
        );
        return { title: info.match(/"(.*)"/)?.[1], visible: info.includes('IsViewable'), x, y, width, height };
      }),
    );
  }
  return {
    env,
    windows,
    visible: async () => (await windows()).filter(({ visible }) => visible).map(({ title }) => title),
    xdotool: (...args) => run('xdotool', ...args),
    end: async () => (await manager.end()) && x.end(),
  };
}
