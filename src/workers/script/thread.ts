import { Console } from 'node:console';
import fs from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Writable } from 'node:stream';
import { inspect, stripVTControlCharacters, types } from 'node:util';
import { workerData } from 'piscina';
import { messageOf } from '../../core/fault.ts';
import type { RunTask, ScriptTask, TaskResult } from '../../core/script/protocol.ts';
import { compile, InvalidScript, lineOf } from './compile.ts';
import { LaneBrowser } from './lane-browser.ts';
import { SharedLog } from './shared-log.ts';
import { TooLarge, toJson } from './to-json.ts';

// The thread that runs one lane's scripts. Its variables last from one script to the next.

const sharedLog = new SharedLog(workerData);
const state = {};
let browser: LaneBrowser | undefined;

const output = new Writable({
  write(chunk: Buffer, _encoding, done) {
    sharedLog.log(chunk.toString().replace(/\n$/, ''));
    done();
  },
});
globalThis.console = new Console(output);
for (const stream of [process.stdout, process.stderr]) stream.write = output.write.bind(output);

for (const event of ['uncaughtException', 'unhandledRejection']) {
  process.on(event, (error: unknown) => sharedLog.log(`uncaught, and not awaited by any script: ${describe(error)}`));
}

export default async function perform(task: ScriptTask): Promise<TaskResult> {
  if (task.do === 'run') return run(task);
  if (task.do === 'checkState') return { json: JSON.stringify(Reflect.ownKeys(state).length > 0) };
  try {
    browser = await LaneBrowser.connect(task);
    return {};
  } catch (error) {
    return { failure: { code: 'SCRIPT_RAISED', what: describe(error) } };
  }
}

async function run(task: RunTask): Promise<TaskResult> {
  let returned: unknown;
  try {
    const script = compile(task.source, await scopeFor(task), (line) => {
      sharedLog.line = line;
    });
    returned = await script();
    if (task.ending) browser?.reportEnd(task.ending);
  } catch (error) {
    if (error instanceof InvalidScript)
      return { failure: { code: 'SCRIPT_INVALID', what: error.message, line: error.line } };
    return { failure: { code: 'SCRIPT_RAISED', what: describe(error), line: lineOf(error) ?? sharedLog.line } };
  }
  try {
    return { json: toJson(returned) };
  } catch (error) {
    if (error instanceof TooLarge) return { failure: { code: 'RESULT_TOO_LARGE', what: error.message } };
    const what = `the result is not JSON: ${messageOf(error)}`;
    return { failure: { code: 'SCRIPT_RETURN_NOT_JSON', what, line: sharedLog.line } };
  }
}

async function scopeFor({ targetId, operationTimeoutMs, folder, dialogOpen }: RunTask) {
  if (!browser) throw new Error('the script thread is not connected to the browser; call again');
  const { context } = browser;
  const page = await browser.page(targetId);
  context.setDefaultTimeout(operationTimeoutMs);
  // The host has changed to that folder, but a dependency of Playwright caches the first result of `process.cwd`.
  process.cwd = () => folder;
  const require = createRequire(path.join(folder, 'script.js'));
  const openDialog = dialogOpen ? browser.dialogs.get(page) : undefined;
  return { page, Page: page, context, fs, path, require, state, openDialog };
}

function describe(error: unknown): string {
  return stripVTControlCharacters(
    types.isNativeError(error) ? `${error.name}: ${error.message}` : `it threw ${inspect(error)}`,
  );
}
