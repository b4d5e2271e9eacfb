export { boxesToHide, boxesToMark, boxForPicture, measurePage, revealForPicture } from './boxes.ts';
export { drawMarks } from './draw-marks.ts';
export { readContent } from './read-content.ts';
export { hideScrollbars, showScrollbars } from './scrollbars.ts';
