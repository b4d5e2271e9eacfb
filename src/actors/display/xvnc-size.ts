import fs from 'node:fs';
import path from 'node:path';
import { execa, type ResultPromise } from 'execa';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import type { ScreenSize } from '../../core/viewer/screen.ts';
import { findProgram } from '../processes/find-program.ts';
import { setDesktopSize } from './rfb.ts';
import { displayVariables } from './variables.ts';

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
    const pixels = { width: Math.round(width * scale), height: Math.round(height * scale) };
    await setDesktopSize(display.vncSocket ?? '', pixels);
  }

  /** Chrome uses the DPI that an XSETTINGS daemon announces, while the daemon runs. Returns the scale now in effect. */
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
    // The shell ends the daemon when its stdin closes, which happens even if the supervisor is killed.
    const args = ['-c', '"$0" -c "$1" & read -r _; kill $!; wait', program, config];
    const options = { env: displayVariables(display), stdout: 'ignore', stderr: 'ignore', reject: false } as const;
    this.#density = { key, daemon: execa('/bin/sh', args, { ...options, cleanup: false }) };
    return scale;
  }
}
