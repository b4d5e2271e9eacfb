import type { DisplayFacts } from '../../core/browser/facts.ts';
import type { Settings } from '../../core/settings.ts';
import type { ScreenSize } from '../../core/viewer/screen.ts';
import { commandWindow, FILL_SCREEN, listWindows, swaymsg } from '../../platform/sway.ts';
import type { Paths } from '../paths.ts';
import { XvncSize } from './xvnc-size.ts';

interface Dependencies {
  paths: Paths;
  settings: Settings;
  overview(): { display?: DisplayFacts };
}

/** Resizes the display to fit the viewer that last asked, and back to PILLION_SCREEN when no viewer is left. */
export class DisplaySize {
  readonly #dependencies: Dependencies;
  readonly #xvnc: XvncSize;
  readonly #requests = new Map<object, ScreenSize>();
  #applied = Promise.resolve();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#xvnc = new XvncSize(dependencies.paths.run);
  }

  fit(viewer: object, size: ScreenSize): void {
    this.#requests.delete(viewer);
    this.#requests.set(viewer, size);
    this.#apply();
  }

  release(viewer: object): void {
    if (this.#requests.delete(viewer)) this.#apply();
  }

  #apply(): void {
    const resize = async () => {
      const { display } = this.#dependencies.overview();
      const size = [...this.#requests.values()].at(-1) ?? { ...this.#dependencies.settings.PILLION_SCREEN, scale: 1 };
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
