import { messageOf } from '../../core/fault.ts';
import { MAX_FILE_MB, MAX_FILES } from '../../core/viewer/limits.ts';
import type { Point } from '../../core/viewer/screen.ts';
import { element } from './dom.ts';
import { notify } from './notice.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';
import { placeOn } from './screen/screen.ts';

/** Carries files from the person's machine to the page: dropped, pasted or chosen. */
export class Files {
  readonly #socket: ReconnectingSocket;
  readonly #input = element('file', HTMLInputElement);
  #sent = '';

  constructor(socket: ReconnectingSocket) {
    this.#socket = socket;
    const input = this.#input;
    input.addEventListener('change', () => {
      void this.#send([...(input.files ?? [])]);
      input.value = '';
    });
    element('send-file', HTMLElement).addEventListener('click', () => this.choose({ several: true, accept: '' }));
    element('keys', HTMLElement).addEventListener('paste', ({ clipboardData }) =>
      this.#send([...(clipboardData?.files ?? [])]),
    );
    this.#takeDrops();
  }

  choose({ several, accept }: { several: boolean; accept: string }): void {
    Object.assign(this.#input, { multiple: several, accept }).click();
  }

  /** Shows whether the page took the last files, and returns their names if it did. */
  showOutcome(refusal: string | undefined): string | undefined {
    notify(refusal ?? `The page has ${this.#sent}.`);
    return refusal ? undefined : this.#sent;
  }

  #takeDrops(): void {
    const { classList } = document.body;
    const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files');
    addEventListener('dragover', (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      classList.add('dropping');
    });
    addEventListener('dragleave', () => classList.remove('dropping'));
    addEventListener('drop', (event) => {
      classList.remove('dropping');
      if (!hasFiles(event)) return;
      // Left alone, the browser would open the file in the viewer's place.
      event.preventDefault();
      const { target, dataTransfer } = event;
      const folder = [...(dataTransfer?.items ?? [])].some((item) => item.webkitGetAsEntry()?.isDirectory);
      const at = target instanceof HTMLCanvasElement ? placeOn(target, event) : undefined;
      if (folder) notify('A folder cannot be sent. Drop the files that are in it.');
      else void this.#send([...(dataTransfer?.files ?? [])], at);
    });
  }

  async #send(files: File[], at?: Point): Promise<void> {
    const [first] = files;
    const large = files.find(({ size }) => size > MAX_FILE_MB * 1_000_000);
    if (!first || document.body.dataset.phase !== 'live') return;
    if (large) return notify(`“${large.name}” is larger than ${MAX_FILE_MB} MB. Send a smaller file.`);
    if (files.length > MAX_FILES) return notify(`Send ${MAX_FILES} files at most at a time.`);
    this.#sent = files.length > 1 ? `${files.length} files` : `“${first.name}”`;
    notify(`Sending ${this.#sent}…`);
    // An upload counts as activity, so that the handoff does not time out during it.
    const waiting = setInterval(() => this.#socket.send({ type: 'active' }), 1000);
    try {
      this.#socket.send({ type: 'files', ids: await Promise.all(files.map(upload)), at });
    } catch (error) {
      notify(error instanceof TypeError ? `Sending ${this.#sent} failed. Try again.` : messageOf(error));
    } finally {
      clearInterval(waiting);
    }
  }
}

async function upload(file: File): Promise<string> {
  const response = await fetch(`file?${new URLSearchParams({ name: file.name })}`, { method: 'PUT', body: file });
  if (response.status === 404) throw new Error('The link has ended, so the file was not sent.');
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}
