import { messageOf } from '../../core/fault.ts';
import { MAX_FILE_MB, MAX_FILES, STORED_NAME } from '../../core/viewer/limits.ts';
import type { Point, ViewerUpdate } from '../../core/viewer/screen.ts';
import { element } from './dom.ts';
import { notify } from './notice.ts';
import { addToTimeline } from './panel.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';
import { placeOn } from './screen/screen.ts';

type Given = Extract<ViewerUpdate, { type: 'filesGiven' }>;

interface Transfer {
  /** The files, as a message names them. */
  what: string;
  taken: Promise<boolean>;
  stop: AbortController;
}

/** Carries files from the person's machine to the page: dropped, pasted or chosen. */
export class Files {
  readonly #socket: ReconnectingSocket;
  readonly #input = element('file', HTMLInputElement);
  readonly #transfers = new Set<Transfer>();
  /** Each gets Pillion's answer to one `files` message, or nothing if none can come. */
  readonly #awaitingPage: ((given: Given | undefined) => void)[] = [];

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

  onGiven(given: Given): void {
    this.#awaitingPage.shift()?.(given);
  }

  /** Waits for the files that are on their way, and says whether the page took them all. */
  async arrived(): Promise<boolean> {
    while (this.#transfers.size > 0) {
      notify(`Still sending ${this.#underWay()}. Done follows when the page has it.`, { lasting: true });
      if ((await Promise.all([...this.#transfers].map(({ taken }) => taken))).includes(false)) return false;
    }
    return true;
  }

  /** Stops sending, as the browser is out of reach. Gives a sentence that names what has not arrived, if anything. */
  abandon(): string | undefined {
    const lost = this.#underWay();
    for (const { stop } of this.#transfers) stop.abort();
    for (const answer of this.#awaitingPage.splice(0)) answer(undefined);
    return lost && `Sending ${lost} was cut off.`;
  }

  #underWay(): string {
    return [...this.#transfers].map(({ what }) => what).join(' and ');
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
    const [what, stop] = [files.length > 1 ? `${files.length} files` : `“${first.name}”`, new AbortController()];
    notify(`Sending ${what}…`, { lasting: true });
    // An upload counts as activity, so that the handoff does not time out during it.
    const waiting = setInterval(() => this.#socket.send({ type: 'active' }), 1000);
    const transfer = { what, stop, taken: this.#deliver(files, at, what, stop.signal) };
    this.#transfers.add(transfer);
    await transfer.taken;
    this.#transfers.delete(transfer);
    clearInterval(waiting);
  }

  /** Uploads files and has them given to the page. It tells the person what came of that. */
  async #deliver(files: File[], at: Point | undefined, what: string, signal: AbortSignal): Promise<boolean> {
    try {
      const stored = await Promise.all(files.map((file) => upload(file, signal)));
      this.#socket.send({ type: 'files', ids: stored.map(({ id }) => id), at });
      const given = await new Promise<Given | undefined>((resolve) => this.#awaitingPage.push(resolve));
      if (!given || given.refusal) throw new Error(given?.refusal);
      const renamed = stored.flatMap(({ name }, index) => (name === files[index]?.name.normalize() ? [] : name));
      const change = renamed.length > 0 ? ` A name had to be changed, to “${renamed.join('”, “')}”.` : '';
      notify(`The page has ${what}.${change}`);
      addToTimeline(`You gave the page ${what}`);
      return true;
    } catch (error) {
      const cutOff = signal.aborted || error instanceof TypeError;
      const refusal = cutOff ? `Sending ${what} failed. Try again.` : messageOf(error);
      if (document.body.dataset.phase !== 'over') notify(refusal);
      return false;
    }
  }
}

async function upload(file: File, signal: AbortSignal): Promise<{ id: string; name: string }> {
  const address = `file?${new URLSearchParams({ name: file.name })}`;
  const response = await fetch(address, { method: 'PUT', body: file, signal });
  if (response.status === 404) throw new Error('The link has ended, so the file was not sent.');
  if (!response.ok) throw new Error(await response.text());
  return { id: await response.text(), name: decodeURIComponent(response.headers.get(STORED_NAME) ?? '') };
}
