import { once } from 'node:events';
import { fault } from '../../core/fault.ts';
import type { Rules } from '../../core/guards/rules.ts';
import { readLines } from '../../core/lines.ts';
import type { Catalogue } from '../../core/relay/catalogue.ts';
import { failedCall, protocolError, readMessage, result } from './json-rpc.ts';
import { Uplink } from './uplink.ts';

const MAX_MESSAGE_BYTES = 8_000_000;
const tooLarge = fault(
  'BAD_ARGUMENT',
  'the call is larger than 8 MB',
  'put large data in a file, and read it in the script',
);

/**
 * Carries MCP between stdio and the supervisor, until the client hangs up. It answers from the catalogue what never
 * changes, so that a client is connected at once, and can be told why if no supervisor can start.
 */
export async function relay(catalogue: Catalogue, rules: Rules, files: string[]): Promise<void> {
  const { version, instructions, protocolVersions } = catalogue;
  const tools = catalogue.tools.map(({ listing }) => listing);
  const toClient = (line: string) => process.stdout.write(`${line}\n`);
  const uplink = new Uplink(
    { verb: 'serve', folder: process.cwd(), files, listed: tools.map(({ name }) => name), rules },
    toClient,
  );

  readLines(process.stdin, (line) => {
    if (!line.trim()) return;
    const message = readMessage(line);
    if (!message) return toClient(protocolError(null, -32700, 'Not a JSON-RPC message: send one JSON object a line'));
    const { id, method, params } = message;
    if (id === undefined || method === undefined) return uplink.pass(message, line);
    switch (method) {
      case 'initialize': {
        const protocolVersion =
          protocolVersions.find((known) => known === params?.protocolVersion) ?? protocolVersions[0];
        toClient(
          result(id, {
            protocolVersion,
            capabilities: { tools: {} },
            serverInfo: { name: 'pillion', version },
            instructions,
          }),
        );
        return uplink.begin(message);
      }
      case 'ping':
        return toClient(result(id, {}));
      case 'tools/list':
        return toClient(result(id, { tools }));
      case 'tools/call':
        return Buffer.byteLength(line) > MAX_MESSAGE_BYTES ? toClient(failedCall(id, tooLarge)) : uplink.call(id, line);
      default:
        return toClient(protocolError(id, -32601, 'Method not found'));
    }
  });
  await Promise.race([once(process.stdin, 'end'), new Promise((gone) => process.stdout.on('error', gone))]);
}
