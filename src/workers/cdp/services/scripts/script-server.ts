import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { parseJsonObject, readLines } from '../../../../core/json-line.ts';
import { SCRIPT_ENDED } from '../../../../core/script/ending.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { platform } from '../../../../platform/index.ts';
import type { Lane } from '../lanes/lane.ts';
import { LaneScripts, type ScriptDependencies } from './lane-scripts.ts';
import type { ScriptCommand } from './script-view.ts';

/** Where the lanes' script threads connect, past the supervisor's thread. Each sends its lane's key, then lines of CDP. */
export class ScriptServer {
  readonly #dependencies: ScriptDependencies;
  readonly #byLane = new Map<LaneId, LaneScripts>();

  constructor(dependencies: ScriptDependencies) {
    this.#dependencies = dependencies;
  }

  async listen(path: string): Promise<void> {
    platform.removeStaleSocket(path);
    await once(createServer((socket) => this.#serve(socket)).listen(path), 'listening');
  }

  of(lane: Lane): LaneScripts {
    const scripts = this.#byLane.get(lane.id) ?? new LaneScripts(this.#dependencies, lane);
    this.#byLane.set(lane.id, scripts);
    return scripts;
  }

  find(lane: LaneId): LaneScripts | undefined {
    return this.#byLane.get(lane);
  }

  async end(lane: LaneId): Promise<void> {
    const scripts = this.find(lane);
    this.#byLane.delete(lane);
    await scripts?.cutOff(false);
  }

  #serve(socket: Socket): void {
    // A script's process is killed when it runs out of time, so a broken socket is to be expected.
    socket.on('error', () => socket.destroy());
    const lines = readLines(socket, (key) => {
      const scripts = [...this.#byLane.values()].find((each) => each.key === key);
      if (!scripts || socket.destroyed) return socket.destroy();
      const view = scripts.connect(socket);
      lines.onLine = (line) => {
        const command = parseCommand(line);
        if (command?.method === SCRIPT_ENDED) scripts.checkWallEarly(command.params);
        else if (command) view.handle(command);
        else view.close();
      };
    });
  }
}

/** This is checked by hand, because loading zod would slow the worker's start. */
function parseCommand(line: string): ScriptCommand | undefined {
  const { id, method, params = {}, sessionId } = parseJsonObject(line) ?? {};
  if (typeof id !== 'number' || typeof method !== 'string' || params?.constructor !== Object) return undefined;
  return typeof sessionId === 'string' || sessionId === undefined
    ? { id, method, params: Object(params), sessionId }
    : undefined;
}
