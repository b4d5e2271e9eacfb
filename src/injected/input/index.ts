export {
  aimAt,
  aimThroughFrame,
  centreOf,
  pointAt,
  pointOfScreenshot,
  pointOutOfFrame,
  revealElement,
  revealIfOutOfView,
  viewportMiddle,
} from './aim.ts';
export { checkboxState } from './checkbox.ts';
export { chosenOptions, findOption, openChoice, optionTaken, pageOptions, surplusOption } from './choices.ts';
export { downloadHere } from './download.ts';
export { effectsSeen, stopWatchingEffects, watchEffects } from './effects.ts';
export {
  documentHasFocus,
  enterField,
  fieldState,
  focusForKeys,
  selectFieldText,
  typingState,
} from './field.ts';
export { fileInputOf, fileInputTakes } from './file-input.ts';
export { armPointer, disarmInput, pointerArrived, tapEnded } from './guard.ts';
export { fieldFacts, keyIntent, pressIntent } from './intent.ts';
export { afterFrame, afterTask, holdElement } from './moment.ts';
export { commitValue, hearValue, selectedLabels, stageOptions, stageValue } from './picker.ts';
export { scrollFrameOwner, scrollNear, scrollPage } from './scroll.ts';
