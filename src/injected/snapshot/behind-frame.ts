import { ownerOf } from '../frames.ts';
import type { Colour } from '../text-contrast.ts';
import { visibilityOf } from '../visibility.ts';

export function colourBehindFrame(frameId: string): Colour | undefined {
  const owner = visibilityOf(ownerOf(frameId));
  return owner.look.camouflage.behindFrame(owner);
}
