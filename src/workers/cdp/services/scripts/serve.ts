import type { Socket } from 'node:net';
import * as z from 'zod';
import { jsonLine, parseJson } from '../../../../core/json-line.ts';
import { readLines } from '../../../../core/lines.ts';
import { SCRIPT_ENDED } from '../../../../core/script/protocol.ts';
import type { Browser } from '../../browser.ts';
import { View } from './view.ts';

const command = z.object({
  id: z.number(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).default({}),
  sessionId: z.string().optional(),
});

export type Command = z.infer<typeof command>;

/** Serves one script thread: it sends a lane's key, then CDP, a message a line. */
export function serveView(browser: Browser, socket: Socket): void {
  const lines = readLines(socket, (key) => {
    const lane = [...browser.lanes.values()].find((lane) => lane.scripting.key === key);
    if (!lane || socket.destroyed) return socket.destroy();
    lane.scripting.view?.close();
    const view = new View(browser, lane, {
      send: (message) => socket.write(jsonLine(message)),
      close: () => socket.destroy(),
    });
    socket.once('close', () => view.close());
    lines.onLine = (line) => {
      const parsed = parseJson(command, line);
      if (parsed?.method === SCRIPT_ENDED) lane.scripting.checkWallEarly(parsed.params);
      else if (parsed) view.handle(parsed);
      else view.close();
    };
  });
}
