import { subscribe } from 'node:diagnostics_channel';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import v8 from 'node:v8';
import vm from 'node:vm';
import { BroadcastChannel, isMainThread } from 'node:worker_threads';

// NODE_OPTIONS preloads this file into a real supervisor. It injects the faults that no signal can cause, such as the
// death of one thread, and measures memory. Tests send it commands with `probe` in faults.js.

const runs = (file) => path.basename(process.argv[1] ?? '') === file;
let emitters = [new WeakRef(process)];

/** Notes every emitter that is made from now on, without keeping it alive. */
function watchEmitters() {
  const { init } = EventEmitter;
  EventEmitter.init = function (...args) {
    emitters.push(new WeakRef(this));
    init.apply(this, args);
  };
}

/** Collects garbage, then measures this thread's heap, handles and listeners. */
function collect() {
  v8.setFlagsFromString('--expose-gc');
  const gc = vm.runInNewContext('gc');
  gc();
  emitters = emitters.filter((held) => held.deref());
  gc();
  const counts = emitters
    .map((held) => held.deref())
    .flatMap((one) => one.eventNames().map((name) => one.listenerCount(name)));
  const { heapUsed, external } = process.memoryUsage();
  const listeners = counts.reduce((sum, count) => sum + count, 0);
  return { heap: heapUsed + external, handles: process.getActiveResourcesInfo().length, listeners };
}

if (isMainThread && runs('supervisor.js')) inSupervisor();
else if (!isMainThread && runs('cdp-worker.js')) inWorker();

function inSupervisor() {
  watchEmitters();
  const channel = new BroadcastChannel('probe').unref();
  const realNow = Date.now;
  let worker;
  process.on('worker', (started) => {
    worker = started;
  });
  // Tests simulate a full disk with a limit on file size. Unlike a full disk, that also sends a fatal signal.
  process.on('SIGXFSZ', () => {});
  const commands = {
    killWorker: () => worker?.terminate(),
    cutSocket: () => channel.postMessage('cut'),
    hangWorker: () => channel.postMessage('hang'),
    setClock(aheadMs) {
      Date.now = () => realNow() + aheadMs;
    },
    async measure() {
      const answered = new Promise((resolve) => {
        channel.onmessage = ({ data }) => resolve(data);
      });
      channel.postMessage('measure');
      return { main: collect(), worker: await answered };
    },
  };
  const file = path.join(process.env.PILLION_STATE, `probe-${process.pid}`);
  fs.rmSync(file, { force: true });
  createServer((socket) =>
    createInterface({ input: socket }).on('line', async (line) => {
      const [name, argument] = JSON.parse(line);
      socket.end(JSON.stringify((await commands[name](argument)) ?? null));
    }),
  )
    .listen(file)
    .unref();
}

function inWorker() {
  watchEmitters();
  const channel = new BroadcastChannel('probe').unref();
  let socket;
  subscribe('net.client.socket', (opened) => {
    socket = opened.socket;
  });
  channel.onmessage = ({ data }) => {
    if (data === 'cut') socket?.destroy();
    if (data === 'hang') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    if (data === 'measure') channel.postMessage(collect());
  };
}
