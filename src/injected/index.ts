// The entry of dist/injected.js, which is all the code that Pillion's tools run in a page. The worker evaluates it in an
// isolated world, which shares the page's DOM but not its JavaScript, and calls these exports through `InjectedScript`.
//
// It is evaluated in every main document as that arrives, so no module may read or change the DOM as it loads. Only
// three start anything, and none of it is visible to the page: passwords.ts observes the `type` attribute,
// settling/settle.ts counts downloads, and settling/clock.ts wraps the isolated world's own timer functions.

export { colourBehindFrame, noteFrame, placeFrame } from './frames.ts';
export {
  aimAt,
  aimThroughFrame,
  pointAt,
  pointOfScreenshot,
  pointOutOfFrame,
  revealElement,
  viewportMiddle,
} from './input/aim.ts';
export { checkboxState } from './input/checkbox.ts';
export { chosenOptions, findOption, openChoice, optionTaken, pageOptions, surplusOption } from './input/choices.ts';
export { dropPoint, planDrop, revealDrop } from './input/drop.ts';
export { copyFromEditor, pasteIntoEditor } from './input/editor.ts';
export { effectsSeen, stopWatchingEffects, textWritten, watchEffects } from './input/effects.ts';
export {
  completeSelection,
  documentHasFocus,
  enterField,
  fieldObstacle,
  fieldState,
  focusForKeys,
  selectFieldText,
  typingState,
} from './input/field.ts';
export { downloadHere, fileInputOf, fileInputTakes, filesTaken, watchFileInput } from './input/files.ts';
export { armPointer, disarmInput, pointerArrived, tapEnded } from './input/guard.ts';
export { fieldFacts, keyIntent, pressIntent } from './input/intent.ts';
export { commitValue, selectedLabels, stageOptions, stageValue, unmuteValue } from './input/picker.ts';
export { keysReceived } from './input/received.ts';
export { scrollFrameOwner, scrollNear, scrollPage } from './input/scroll.ts';
export { insertSecret, ownOrigin } from './input/secret.ts';
export { passwordValues } from './passwords.ts';
export { boxesToHide, boxesToMark, boxForPicture, measurePage, revealForPicture } from './reading/boxes.ts';
export { readContent } from './reading/read-content.ts';
export { nextAnnouncements } from './report/announcements.ts';
export { drawMarks } from './screenshot/draw-marks.ts';
export { afterResize, noteScrollPositions, restoreScrollPositions, scrollingPanes } from './screenshot/panes.ts';
export { hideScrollbars, showScrollbars } from './screenshot/scrollbars.ts';
export { isBlank } from './settling/busy.ts';
export { afterFrame, afterTask } from './settling/clock.ts';
export { awaitCalm, awaitChange, isStill, startWatching, stopWatching } from './settling/settle.ts';
export { noteListeners, takeSuspects, theDocument } from './snapshot/discovery.ts';
export { elementOf, findAll, holdElement } from './snapshot/elements.ts';
export { snapshot } from './snapshot/snapshot.ts';
export { noteColourBehind } from './text-contrast.ts';
export { noteClosedRoots } from './tree.ts';
export { collectMore, stopCollecting } from './undrawn/collection.ts';
export { offerPaste } from './viewer/clipboard.ts';
export { acceptsDrop, fileInputs, firstFileInput } from './viewer/files.ts';
export { hasOpenMenu, pagePresence } from './viewer/focus.ts';
export {
  isUserActive,
  joinScreencast,
  joinViewer,
  leaveViewer,
  nextViewerReports,
  viewportCorner,
} from './viewer/join.ts';
export { afterDrawing, afterFirstPaint } from './viewer/paint.ts';
export { answerPicker } from './viewer/pickers.ts';
export { visibleFields } from './walls/fields.ts';
export { nextInput, wallFrame, wallMarks } from './walls/marks.ts';
export { sessionMarks } from './walls/session.ts';
