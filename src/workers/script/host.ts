import { Piscina } from 'piscina';
import { messageOf } from '../../core/fault.ts';
import type { HostRequest, ScriptTask, TaskResult } from '../../core/script/protocol.ts';
import { platform } from '../../platform/index.ts';
import { Journal } from './journal.ts';

// One lane's script host. It is a process of its own because one huge allocation aborts the whole process, whatever
// the thread's limits, and because only a process has a working folder.

const HEAP_MB = 1024;

const journal = new Journal();
const pool = new Piscina<ScriptTask, TaskResult>({
  filename: new URL('./script-thread.js', import.meta.url).href,
  minThreads: 1,
  maxThreads: 1,
  // A thread that sleeps on Atomics between tasks would not hear the browser.
  atomics: 'disabled',
  recordTiming: false,
  resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  workerData: journal.memory,
});

pool.on('error', (error) =>
  journal.log(`the script thread died between calls, and \`state\` with it: ${messageOf(error)}`),
);
// The supervisor has died. This process leads a group, which holds whatever its scripts started.
process.on('disconnect', () => process.kill(platform.groupPid(process.pid), 'SIGKILL'));

process.on('message', async ({ id, task }: HostRequest) => {
  const result = task.do === 'peek' ? {} : await perform(task);
  const logs = task.do === 'run' || task.do === 'peek' ? journal.take() : [];
  process.send?.({ ...result, id, logs, line: journal.line });
});

async function perform(task: ScriptTask): Promise<TaskResult> {
  try {
    journal.line = 0;
    if (task.do === 'run') enter(task.folder);
    return await pool.run(task);
  } catch (error) {
    return {
      failure: { code: 'SCRIPT_CRASHED', what: `the script's thread ended: ${messageOf(error)}`, line: journal.line },
    };
  }
}

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch (error) {
    journal.log(`relative paths do not start at the client's folder: ${messageOf(error)}`);
  }
}
