import type { ScreenSize } from '../../core/viewer/screen.ts';
import { commandWindow, FILL_SCREEN, listWindows, swaymsg } from '../../platform/sway.ts';
import type { System } from '../system.ts';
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
      else if (display?.wayland) await resizeSway(display.wayland.control, size);
    };
    this.#applied = this.#applied.then(resize).catch((error) => console.error('resizing the display:', error));
  }
}

/** wayvnc ignores a request to resize, so sway is asked directly. It leaves floating windows as they were. */
async function resizeSway(socket: string, { width, height, scale }: ScreenSize): Promise<void> {
  const { windows } = await listWindows(socket);
  await swaymsg(socket, [`output * mode ${Math.ceil(width * scale)}x${Math.ceil(height * scale)} scale ${scale}`]);
  await Promise.all(
    windows.map(({ id, fillsScreen }) => commandWindow(socket, id, fillsScreen ? FILL_SCREEN : 'move position center')),
  );
}
