import type { ScreenSize } from '../../core/viewer/screen.ts';
import type { System } from '../system.ts';
import { resizeSway } from './resize-sway.ts';
import { XvncSize } from './xvnc-size.ts';

/** Gives the display the size and density of the viewer that last asked, and its own again when the last has gone. */
export class DisplaySize {
  readonly #system: System;
  readonly #xvnc: XvncSize;
  readonly #wishes = new Map<object, ScreenSize>();
  #applied = Promise.resolve();

  constructor(system: System) {
    this.#system = system;
    this.#xvnc = new XvncSize(system.paths.run);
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
      if (display?.kind === 'xvnc') await this.#xvnc.resize(display, size);
      else if (display?.kind === 'sway') await resizeSway(display, size);
    };
    this.#applied = this.#applied.then(resize).catch((error) => console.error('resizing the display:', error));
  }
}
