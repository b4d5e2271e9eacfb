import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import type { System } from '../actors/system.ts';
import { fault, faultOf, faultText, PillionError, traceOf } from '../core/fault.ts';
import type { ServeGreeting } from '../core/relay/greeting.ts';
import { mismatch } from '../core/settings.ts';
import { clip, quote } from '../core/text.ts';
import { alreadyGone } from '../core/with-timeout.ts';
import { clientFolders } from './client-folder.ts';
import type { Tool } from './define-tool.ts';
import { REPLY_LIMIT } from './reply-limit.ts';
import { tools } from './tools.ts';

const PROGRESS_MS = 1000;

/** Told of each call as it begins. What it returns is told `ok`, or the code of the failure. */
export type CallWatcher = (tool: string) => (outcome: string) => void;

type Client = Pick<ServeGreeting, 'folder' | 'files' | 'listed' | 'rules' | 'settings'>;

/** Answers one client's tool calls, on any transport. Closing that cancels those in flight. */
export function mcpServer(
  system: System,
  client: Client,
  { instructions, watch }: { instructions?: string; watch?: CallWatcher } = {},
): Server {
  const server = new Server({ name: 'pillion', version }, { capabilities: { tools: {} }, instructions });
  // A tenant's roots are on another machine. Here they would name the server's files.
  const foldersOf = client.rules.tenant
    ? async (): Promise<[string]> => [client.folder]
    : clientFolders(server, client, system.paths.downloads);

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const tick = (progressToken: string | number) =>
      sendNotification({ method: 'notifications/progress', params: { progressToken, progress: ++progress } }).catch(
        alreadyGone,
      );
    const ticker = progressToken === undefined ? undefined : setInterval(tick, PROGRESS_MS, progressToken);
    const releasePulse = system.heartbeat.hold();
    const ended = watch?.(tools.find(({ name }) => name === params.name)?.name ?? 'unknown');
    let outcome = 'ok';
    try {
      // Every call waits here alike, so calls reach their lane in the order in which they came.
      const folders = await foldersOf();
      const context = { system, rules: client.rules, folders };
      const { text, image, isError } = await admit(params.name).call(params.arguments ?? {}, signal, context);
      if (isError) outcome = /^\[([A-Z_]+)\]/.exec(text)?.[1] ?? 'INTERNAL';
      return {
        content: [{ type: 'text', text: await outgoing(text) }, ...(image ? [{ type: 'image', ...image }] : [])],
        isError,
      };
    } catch (error) {
      outcome = faultOf(error).code;
      if (!(error instanceof PillionError)) console.error(traceOf(error));
      return { content: [{ type: 'text', text: await outgoing(faultText(faultOf(error))) }], isError: true };
    } finally {
      clearInterval(ticker);
      releasePulse();
      ended?.(outcome);
    }
  });

  let settingsFault: ReturnType<typeof mismatch>;
  try {
    settingsFault = mismatch(system.settings, client.settings) ?? system.secrets.mismatch(client.settings);
  } catch (error) {
    settingsFault = faultOf(error);
  }

  /** Every reply's text passes here. */
  async function outgoing(text: string): Promise<string> {
    await system.secrets.refresh();
    return clip(system.secrets.mask(text), REPLY_LIMIT);
  }

  function admit(name: string): Tool {
    const tool = tools.find((tool) => tool.name === name);
    const next = `use one of ${client.listed.join(', ')}`;
    if (!tool) throw new PillionError(fault('BAD_ARGUMENT', `there is no tool ${quote(name, 60)}`, next));
    if (!client.listed.includes(name))
      throw new PillionError(fault('REFUSED', `this server's flags do not allow ${name}`, next));
    if (settingsFault && name !== 'browserStatus') throw new PillionError(settingsFault);
    return tool;
  }

  return server;
}
