import type { PageInput } from '../../../core/viewer/message.ts';
import type { Point, ScreenKind, ScreenSize, Size, ViewerUpdate } from '../../../core/viewer/screen.ts';

/** One way to show the browser and to pass input to it. Each takes the pointer from its own canvas. */
export interface Screen {
  readonly kind: ScreenKind;
  send(input: PageInput): void;
  /** The screen to ask for, when there is this much room. */
  sizeFor(room: Size): ScreenSize;
  onUpdate(update: ViewerUpdate): void;
  /** Settles once all input so far has been sent. */
  flush(): Promise<void>;
  close(): void;
}

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent): number {
  return +altKey | (+ctrlKey << 1) | (+metaKey << 2) | (+shiftKey << 3);
}

/** A place on a canvas, in fractions of its size. */
export function placeOn(canvas: Element, { clientX, clientY }: MouseEvent | Touch): Point {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}
