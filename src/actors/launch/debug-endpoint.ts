import type { Paths } from '../paths.ts';
import { built } from '../paths.ts';
import { isRunning } from '../processes/processes.ts';
import { type Program, startProgram } from '../processes/program.ts';

// The two ways in to a Chrome that has just been started. Each gives its address, or nothing if Chrome offers none.

const START_MS = 30_000;

/** The address comes from our own child's output, so it cannot be that of another program on the port. */
export async function portOf(chrome: Program): Promise<string | undefined> {
  return (await chrome.says(/DevTools listening on (ws:\S+)\s|Cannot start http server/, START_MS))?.[1];
}

/** Hands Chrome's pipes to the bridge. Each of the two then ends when the other does. */
export async function bridgeTo(chrome: Program, paths: Paths): Promise<string | undefined> {
  const { pipes } = chrome;
  if (!isRunning(chrome)) return undefined;
  const options = { log: paths.log('bridge'), env: process.env, pipes };
  const bridge = startProgram(process.execPath, [built('pipe-bridge.js'), paths.bridgeSocket], options);
  for (const pipe of pipes) pipe.destroy();
  return (await bridge.says(/^listening$/m, START_MS)) && `ws+unix://${paths.bridgeSocket}:/`;
}
