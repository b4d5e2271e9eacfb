import { once } from 'node:events';
import { fault } from '../../core/fault.ts';
import type { Rules } from '../../core/guards/rules.ts';
import { readLines } from '../../core/json-line.ts';
import type { Catalogue } from '../../core/relay/catalogue.ts';
import { failedCall, protocolError, readMessage, result } from './json-rpc.ts';
import { SupervisorConnection } from './supervisor-connection.ts';

const MAX_MESSAGE_BYTES = 8_000_000;
const tooLarge = fault(
  'BAD_ARGUMENT',
  'the call is larger than 8 MB',
  'put large data in a file, and read it in the script',
);

/**
 * Relays MCP between stdio and the supervisor until the client disconnects. `initialize` and `tools/list` are answered
 * from the catalogue, so that a client connects at once, and can get an error for its call if no supervisor starts.
 */
export async function relay(catalogue: Catalogue, rules: Rules, files: string[]): Promise<void> {
  const { version, instructions, protocolVersions } = catalogue;
  const tools = catalogue.tools.map(({ listing }) => listing);
  const toClient = (line: string) => process.stdout.write(`${line}\n`);
  const listed = tools.map(({ name }) => name);
  const supervisor = new SupervisorConnection({ verb: 'serve', folder: process.cwd(), files, listed, rules }, toClient);

  readLines(process.stdin, (line) => {
    if (!line.trim()) return;
    const message = readMessage(line);
    if (!message) return toClient(protocolError(null, -32700, 'Not a JSON-RPC message: send one JSON object a line'));
    const { id, method, params } = message;
    if (id === undefined || method === undefined) return supervisor.forward(message, line);
    switch (method) {
      case 'initialize': {
        const protocolVersion =
          protocolVersions.find((known) => known === params?.protocolVersion) ?? protocolVersions[0];
        const serverInfo = { name: 'pillion', version };
        toClient(result(id, { protocolVersion, capabilities: { tools: {} }, serverInfo, instructions }));
        return supervisor.initialize(message);
      }
      case 'ping':
        return toClient(result(id, {}));
      case 'tools/list':
        return toClient(result(id, { tools }));
      case 'tools/call':
        if (Buffer.byteLength(line) > MAX_MESSAGE_BYTES) return toClient(failedCall(id, tooLarge));
        return supervisor.call(id, line);
      default:
        return toClient(protocolError(id, -32601, 'Method not found'));
    }
  });
  await Promise.race([once(process.stdin, 'end'), new Promise((gone) => process.stdout.on('error', gone))]);
}
