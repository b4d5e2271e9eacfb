import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import type { Heartbeat } from '../actors/heartbeat.ts';
import type { Paths } from '../actors/paths.ts';
import type { Secrets } from '../actors/secrets/secrets.ts';
import { codedError, faultOf, faultText, logError, messageOf, PillionError, traceOf } from '../core/fault.ts';
import type { ServeGreeting } from '../core/relay/greeting.ts';
import { mismatch } from '../core/settings.ts';
import { clip, quote } from '../core/text.ts';
import { clientFolders } from './client-folders.ts';
import { type Caller, REPLY_LIMIT, type Tool } from './define-tool.ts';
import { tools } from './tools.ts';

const PROGRESS_MS = 1000;

/** Is called as each call begins. The function that it returns gets `ok`, or the code of the failure. */
export type CallWatcher = (tool: string) => (outcome: string) => void;

export interface McpDependencies extends Pick<Caller, 'machines' | 'settings'> {
  paths: Paths;
  secrets: Secrets;
  heartbeat: Heartbeat;
}

type Client = Pick<ServeGreeting, 'folder' | 'files' | 'listed' | 'rules' | 'settings'>;

/** Answers one client's tool calls, on any transport. Closing the transport cancels the calls in progress. */
export function mcpServer(
  { machines, settings, paths, secrets, heartbeat }: McpDependencies,
  client: Client,
  { instructions, watch }: { instructions?: string; watch?: CallWatcher } = {},
): Server {
  const server = new Server({ name: 'pillion', version }, { capabilities: { tools: {} }, instructions });
  const { rules } = client;
  const quota = rules.tenant && { folder: rules.tenant.downloads, megabytes: settings.PILLION_KEY_MB };
  const results = { folder: quota?.folder ?? paths.results, quota };
  const mask = (text: string) => secrets.mask(text);
  // A hosted client's roots are paths on its own machine. On this one they would name the server's files.
  const foldersOf = rules.tenant
    ? async (): Promise<[string]> => [client.folder]
    : clientFolders(server, client, paths.downloads);

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const tick = (progressToken: string | number) =>
      sendNotification({ method: 'notifications/progress', params: { progressToken, progress: ++progress } }).catch(
        // An HTTP client may have dropped the call's stream, and the SDK has no code for that.
        (error) => /No connection established|Not connected/.test(messageOf(error)) || logError(error),
      );
    const ticker = progressToken === undefined ? undefined : setInterval(tick, PROGRESS_MS, progressToken);
    const releaseHeartbeat = heartbeat.hold();
    const ended = watch?.(tools.find(({ name }) => name === params.name)?.name ?? 'unknown');
    let outcome = 'ok';
    try {
      // Every call waits for the same promise, so calls reach their lane in the order in which they came.
      const folders = await foldersOf();
      const caller = { machines, settings, rules, folders, results, mask };
      const { text, image, isError } = await admit(params.name).call(params.arguments ?? {}, signal, caller);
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
      releaseHeartbeat();
      ended?.(outcome);
    }
  });

  let settingsFault: ReturnType<typeof mismatch>;
  try {
    settingsFault = mismatch(settings, client.settings) ?? secrets.mismatch(client.settings);
  } catch (error) {
    settingsFault = faultOf(error);
  }

  /** Masks stored secrets in the text of a reply, and cuts it to the limit. */
  async function outgoing(text: string): Promise<string> {
    await secrets.refresh();
    return clip(secrets.mask(text), REPLY_LIMIT);
  }

  function admit(name: string): Tool {
    const tool = tools.find((tool) => tool.name === name);
    const next = `use one of ${client.listed.join(', ')}`;
    if (!tool) throw codedError('BAD_ARGUMENT', `there is no tool ${quote(name, 60)}`, next);
    if (!client.listed.includes(name)) throw codedError('REFUSED', `this server's flags do not allow ${name}`, next);
    if (settingsFault && !tool.diagnoses) throw new PillionError(settingsFault);
    return tool;
  }

  return server;
}
