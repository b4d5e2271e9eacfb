export { noteColourBehind } from '../text-contrast.ts';
export { colourBehindFrame } from './behind-frame.ts';
export { noteClosedRoots, noteListeners, takeSuspects, theDocument } from './discovery.ts';
export { elementOf, findAll } from './elements.ts';
export { snapshot } from './snapshot.ts';
