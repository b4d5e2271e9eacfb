import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { displayVariables } from '../actors/display/variables.ts';
import { findProgram } from '../actors/find-chrome.ts';
import type { System } from '../actors/system.ts';
import type { DisplayFacts } from '../core/browser-facts.ts';
import type { ScreenSize, Size } from '../core/screen.ts';
import { within } from '../core/within.ts';

const ANSWER_MS = 3000;
const PLAIN_DPI = 96;

/** Gives the display the size and density of the viewer that last asked, and its own again when the last has gone. */
export class DisplaySize {
  readonly #system: System;
  readonly #wishes = new Map<object, ScreenSize>();
  #applied = Promise.resolve();
  #density?: { key: string; daemon: ResultPromise };

  constructor(system: System) {
    this.#system = system;
  }

  fit(viewer: object, size: ScreenSize): void {
    this.#wishes.delete(viewer);
    this.#wishes.set(viewer, size);
    this.#apply();
  }

  release(viewer: object): void {
    if (this.#wishes.delete(viewer)) this.#apply();
  }

  #apply(): void {
    const resize = async () => {
      const { display } = this.#system.overview();
      const size = [...this.#wishes.values()].at(-1) ?? { ...this.#system.settings.PILLION_SCREEN, scale: 1 };
      if (display?.kind === 'xvnc') await this.#resizeXvnc(display, size);
    };
    this.#applied = this.#applied.then(resize).catch((error) => console.error('resizing the display:', error));
  }

  async #resizeXvnc(display: DisplayFacts, { width, height, scale: wanted }: ScreenSize): Promise<void> {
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
    const config = path.join(this.#system.paths.run, 'xsettingsd.conf');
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
  const greeting = [Buffer.from('RFB 003.008\n'), Buffer.from([1, 1])];
  const mayResize = Buffer.from([2, 0, 0, 1, 0xff, 0xff, 0xfe, 0xcc]);
  // The desktop's size, then that of its one screen.
  const resize = Buffer.alloc(24);
  resize.writeUInt8(251, 0);
  resize.writeUInt8(1, 6);
  for (const at of [2, 16]) resize.writeUInt32BE(width * 0x10000 + height, at);
  const socket = connect(vncSocket).end(Buffer.concat([...greeting, mayResize, resize]));
  await within(ANSWER_MS, once(socket.resume(), 'close')).finally(() => socket.destroy());
}
