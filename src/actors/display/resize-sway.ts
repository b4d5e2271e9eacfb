import type { DisplayFacts } from '../../core/browser/facts.ts';
import { FILL, fills, readSwayTree } from '../../core/browser/sway-tree.ts';
import type { ScreenSize } from '../../core/viewer/screen.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { swaymsg } from './swaymsg.ts';

/** wayvnc takes no request to resize, and sway leaves floating windows as they were. */
export async function resizeSway(display: DisplayFacts, { width, height, scale }: ScreenSize): Promise<void> {
  const { screen, windows } = readSwayTree(await swaymsg(display, ['--type', 'get_tree']));
  await swaymsg(display, [`output * mode ${Math.ceil(width * scale)}x${Math.ceil(height * scale)} scale ${scale}`]);
  const moves = windows.map((each) => `[con_id=${each.id}] ${fills(each, screen) ? FILL : 'move position center'}`);
  await swaymsg(display, [moves.join('; ')]).catch(alreadyGone);
}
