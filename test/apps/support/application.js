import { randomInt } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, inject, onTestFailed, onTestFinished } from 'vitest';
import { makePillion } from '../../support/pillion.js';
import { signIn } from './sign-in.js';

/**
 * Declares the tasks of one application, which are skipped unless it was chosen. `declare` gets the application, and
 * `openLane`, which gives the running task a lane of its own. That lane is signed in, unless it is `isolated`.
 */
export function describeApplication(name, declare) {
  const app = inject('apps')[name];
  describe.skipIf(!app)(name, () => {
    let pillion;
    let agent;
    beforeAll(async () => {
      pillion = makePillion({ PILLION_DISPLAY: inject('display') });
      agent = await pillion.connect();
      if (!app.signInPath) return;
      const lane = await agent.lane();
      await signIn(lane, app);
      await lane.call('destroyLane');
    });
    afterEach(() => pillion.checkLog());
    afterAll(() => pillion.end());
    declare(app, async (args) => laneForTask(await agent.lane(args), app, pillion.folder));
  });
}

/** The tools that a task may use, which leaves out `script` and `evaluate`. A failed task prints its last calls. */
function laneForTask(lane, app, folder) {
  const transcript = [];
  async function call(tool, args) {
    const started = performance.now();
    const note = (reply) =>
      transcript.push(`> ${tool} ${JSON.stringify(args)} (${Math.round(performance.now() - started)} ms)\n${reply}\n`);
    try {
      const reply = await lane.text(tool, args);
      note(reply);
      return reply;
    } catch (error) {
      note(error.message);
      throw error;
    }
  }
  onTestFailed(() => console.error(transcript.slice(-2).join('\n')));
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') await Promise.allSettled([call('observe', {})]);
    saveTranscript(`${app.name} ${task.name}`, transcript);
    await lane.call('destroyLane');
  });

  return {
    navigate: (url, args) => call('navigate', { url: new URL(url, app.url).href, ...args }),
    observe: (args = {}) => call('observe', args),
    read: (args = {}) => call('read', args),
    /** Fails unless every step ran. */
    async act(...steps) {
      const reply = await call('act', { steps });
      if (/^ran \d+ of/m.test(reply)) throw new Error(`the steps stopped short:\n${reply}`);
      return reply;
    },
    /** Writes a file that the lane may upload, and gives its path. */
    file(name, content) {
      fs.writeFileSync(path.join(folder, name), content);
      return path.join(folder, name);
    },
  };
}

function saveTranscript(title, transcript) {
  const folder = process.env.PILLION_TEST_APPS_TRANSCRIPTS;
  if (!folder) return;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, `${title.replace(/\W+/g, '-')}.txt`), transcript.join('\n'));
}

/** A name that no earlier run has used, so that a task can be repeated on running applications. */
export const unique = (stem) => `${stem}${randomInt(100_000, 1_000_000)}`;
