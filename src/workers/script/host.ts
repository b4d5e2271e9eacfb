import { Piscina } from 'piscina';
import { messageOf } from '../../core/fault.ts';
import type { HostRequest, ScriptTask, TaskResult } from '../../core/script/protocol.ts';
import { platform } from '../../platform/index.ts';
import { SharedLog } from './shared-log.ts';

// The process that holds one lane's script thread. It is a separate process because one huge allocation aborts the
// whole process, whatever the thread's limits, and because a thread cannot have its own working folder.

const HEAP_MB = 1024;

const sharedLog = new SharedLog();
const pool = new Piscina<ScriptTask, TaskResult>({
  filename: new URL('./script-thread.js', import.meta.url).href,
  minThreads: 1,
  maxThreads: 1,
  // A thread that blocks on Atomics between tasks would not receive the browser's events.
  atomics: 'disabled',
  recordTiming: false,
  resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  workerData: sharedLog.memory,
});

pool.on('error', (error) =>
  sharedLog.log(`the script thread died between calls, and \`state\` with it: ${messageOf(error)}`),
);
// When the supervisor dies, this kills the process group, and so every program that a script started.
process.on('disconnect', () => process.kill(platform.groupPid(process.pid), 'SIGKILL'));

process.on('message', async ({ id, task }: HostRequest) => {
  const result = task.do === 'peek' ? {} : await perform(task);
  const logs = task.do === 'run' || task.do === 'peek' ? sharedLog.take() : [];
  process.send?.({ ...result, id, logs, line: sharedLog.line });
});

async function perform(task: ScriptTask): Promise<TaskResult> {
  try {
    sharedLog.line = 0;
    if (task.do === 'run') changeFolder(task.folder);
    return await pool.run(task);
  } catch (error) {
    const what = `the script's thread ended: ${messageOf(error)}`;
    return { failure: { code: 'SCRIPT_CRASHED', what, line: sharedLog.line } };
  }
}

function changeFolder(folder: string): void {
  try {
    process.chdir(folder);
  } catch (error) {
    sharedLog.log(`relative paths do not start at the client's folder: ${messageOf(error)}`);
  }
}
