import type { KeyInput } from '../../../core/viewer/message.ts';
import type { ViewerUpdate } from '../../../core/viewer/updates.ts';
import { screenFor } from '../device.ts';
import type { ReconnectingSocket } from '../reconnecting-socket.ts';
import { passMouse, passTouches } from './cast-pointer.ts';
import type { Screen } from './screen.ts';

/** One tab, as frames of a CDP screencast. */
export class CastScreen implements Screen {
  readonly kind = 'screencast';
  readonly sizeFor = screenFor;
  readonly #canvas = document.createElement('canvas');
  readonly #line: ReconnectingSocket;
  readonly #onPicture: () => void;

  constructor(holder: HTMLElement, line: ReconnectingSocket, onPicture: () => void) {
    this.#line = line;
    this.#onPicture = onPicture;
    this.#canvas.className = 'cast';
    holder.append(this.#canvas);
    passMouse(this.#canvas, line);
    passTouches(this.#canvas, line);
  }

  async paint(jpeg: Blob): Promise<void> {
    try {
      const picture = await createImageBitmap(jpeg);
      const { width, height } = picture;
      const canvas = this.#canvas;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext('2d')?.drawImage(picture, 0, 0);
      picture.close();
      if (canvas.isConnected) this.#onPicture();
    } finally {
      this.#line.send({ type: 'painted' });
    }
  }

  key(input: KeyInput): void {
    this.#line.send(input);
  }

  compose(text: string): boolean {
    this.#line.send({ type: 'compose', text });
    return true;
  }

  type(text: string): void {
    this.#line.send({ type: 'text', text });
  }

  paste(text: string): void {
    this.#line.send({ type: 'paste', text });
  }

  hear(news: ViewerUpdate): void {
    if (news.type === 'cursor') this.#canvas.style.cursor = news.cursor;
  }

  async flush(): Promise<void> {}

  close(): void {
    this.#canvas.remove();
  }
}
