import type { Colour } from '../camouflage.ts';
import { ownerOf } from '../frames.ts';
import { sightOf } from '../sight.ts';

export function colourBehindFrame(frameId: string): Colour | undefined {
  const owner = sightOf(ownerOf(frameId));
  return owner.look.camouflage.behindFrame(owner);
}
