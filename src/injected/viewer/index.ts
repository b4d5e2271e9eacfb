// The companion: it runs in an isolated world of each document, for as long as a person is at the screen.

import { MARKER_KEY } from '../../core/viewer/updates.ts';
import { watchCopies } from './clipboard.ts';
import { watchDrags } from './files.ts';
import { giveHints } from './hints.ts';
import { replacePickers, takeOverPickers } from './pickers.ts';
import { afterPage, hear, report } from './report.ts';

export { takesPaste } from './clipboard.ts';
export { fileInputs, firstFileInput, welcomesDrop } from './files.ts';
export { choose } from './pickers.ts';
export { leave, nextReports } from './report.ts';

export function join(): void {
  // A page that fills the screen hides Chrome's bar, and could draw one of its own.
  if (document.fullscreenElement) void document.exitFullscreen();
  watchCopies();
  watchDrags();
  for (const name of ['focus', 'blur'] as const) {
    hear(name, ({ target }) => target === window && report({ type: 'focus', has: name === 'focus' }));
  }
  for (const name of ['keydown', 'keyup'] as const) {
    hear(name, (event) => {
      if (event.key !== MARKER_KEY) return;
      event.stopImmediatePropagation();
      if (name === 'keydown') report({ type: 'marker' });
    });
  }
}

/** Makes up for what Chrome draws outside the page. */
export function joinScreencast(): void {
  takeOverPickers();
  giveHints();
}

/** For another lane's page. It hears every event as before, but Chrome opens nothing for it. */
export function muffle(): void {
  replacePickers(() => {});
  hear('contextmenu', (event) => afterPage(event, () => event.preventDefault()));
}

/** Where the page begins on the display. */
export function corner(): { x: number; y: number } {
  return { x: screenX + (outerWidth - innerWidth) / 2, y: screenY + outerHeight - innerHeight };
}
