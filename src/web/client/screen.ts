import type { ScreenKind } from '../../core/screen.ts';
import type { KeyInput } from '../../core/viewer-message.ts';

/** One way to show the browser and to pass input to it. Each takes the pointer from its own canvas. */
export interface Screen {
  readonly kind: ScreenKind;
  key(input: KeyInput): void;
  /** Text that came from no single key: an input method's, or a dead key's. */
  type(text: string): void;
  paste(text: string): void;
  /** Settles once all input so far has been sent. */
  flush(): Promise<void>;
  close(): void;
}

/** Tells the page that there is a picture, and its size. */
export type OnPicture = (size: { width: number; height: number }) => void;

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent): number {
  return +altKey | (+ctrlKey << 1) | (+metaKey << 2) | (+shiftKey << 3);
}
