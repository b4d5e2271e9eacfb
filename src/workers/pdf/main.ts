import { buffer } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import type { PdfMessage, PdfRequest } from '../../core/page/pdf.ts';

// Reads the text of one PDF, and ends. A small file can unpack to gigabytes in buffers, which no thread's limits cover.
// So pdf.js gets a process of its own, whose main thread stays free to watch the clock and the memory.

const CHECK_MS = 25;

const { firstPage, ms, megabytes }: PdfRequest = JSON.parse(process.argv[2] ?? '');
const data = new Uint8Array(await buffer(process.stdin));
const thread = new Worker(new URL('./pdf-thread.js', import.meta.url), {
  workerData: { data, firstPage },
  transferList: [data.buffer],
  resourceLimits: { maxOldGenerationSizeMb: megabytes / 2 },
  // What pdf.js prints must not get among the messages.
  stdout: true,
});
thread.stdout.resume();
thread.on('message', (message: PdfMessage) => process.stdout.write(`${JSON.stringify(message)}\n`));
thread.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
  finish({ type: 'failed', cause: 'memory' });
});
thread.on('exit', () => finish());
setTimeout(() => finish({ type: 'failed', cause: 'time' }), ms);
setInterval(() => process.memoryUsage.rss() > megabytes * 1e6 && finish({ type: 'failed', cause: 'memory' }), CHECK_MS);

/** The process kills itself because `process.exit` would wait for a thread that is busy in native code. */
function finish(last?: PdfMessage): void {
  thread.removeAllListeners('message');
  process.stdout.write(last ? `${JSON.stringify(last)}\n` : '', () => process.kill(process.pid, 'SIGKILL'));
}
