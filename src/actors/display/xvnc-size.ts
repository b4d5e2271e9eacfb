import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { execa, type ResultPromise } from 'execa';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import type { ScreenSize, Size } from '../../core/viewer/screen.ts';
import { withTimeout } from '../../core/with-timeout.ts';
import { findProgram } from '../processes/find-program.ts';
import { VNC_GREETING } from './greet-vnc.ts';
import { displayVariables } from './variables.ts';

const ANSWER_MS = 3000;
const PLAIN_DPI = 96;

/** Sets Xvnc's size and density. */
export class XvncSize {
  readonly #folder: string;
  #density?: { key: string; daemon: ResultPromise };

  constructor(folder: string) {
    this.#folder = folder;
  }

  async resize(display: DisplayFacts, { width, height, scale: wanted }: ScreenSize): Promise<void> {
    const scale = await this.#setDensity(display, wanted);
    await setDesktopSize(display.vncSocket ?? '', {
      width: Math.round(width * scale),
      height: Math.round(height * scale),
    });
  }

  /** Chrome follows the density that an X settings daemon announces, and goes back when that ends. Gives the one in force. */
  async #setDensity(display: DisplayFacts, scale: number): Promise<number> {
    const key = `${display.pid} ${scale}`;
    if (this.#density?.key === key) return scale;
    this.#density?.daemon.stdin?.end();
    await this.#density?.daemon;
    this.#density = undefined;
    const program = scale > 1 && findProgram('xsettingsd');
    if (!program) return 1;
    const config = path.join(this.#folder, 'xsettingsd.conf');
    fs.writeFileSync(config, `Xft/DPI ${Math.round(PLAIN_DPI * scale * 1024)}\n`);
    // The shell ends the daemon when its input closes, as that does even if the supervisor is killed.
    const words = ['-c', '"$0" -c "$1" & read -r _; kill $!; wait', program, config];
    const options = { env: displayVariables(display), stdout: 'ignore', stderr: 'ignore', reject: false } as const;
    this.#density = { key, daemon: execa('/bin/sh', words, { ...options, cleanup: false }) };
    return scale;
  }
}

/** Asks as a VNC client. Xvnc needs no answer read before the next words, so all is said at once. */
async function setDesktopSize(vncSocket: string, { width, height }: Size): Promise<void> {
  const mayResize = Buffer.from([2, 0, 0, 1, 0xff, 0xff, 0xfe, 0xcc]);
  // The desktop's size, then that of its one screen.
  const resize = Buffer.alloc(24);
  resize.writeUInt8(251, 0);
  resize.writeUInt8(1, 6);
  for (const at of [2, 16]) resize.writeUInt32BE(width * 0x10000 + height, at);
  const socket = connect(vncSocket).end(Buffer.concat([VNC_GREETING, mayResize, resize]));
  await withTimeout(ANSWER_MS, once(socket.resume(), 'close')).finally(() => socket.destroy());
}
