import type { Socket } from 'node:net';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { jsonLine, parseJson } from '../core/json-line.ts';
import { readLines } from '../core/lines.ts';
import { TAKEN } from '../core/relay/taken.ts';

const anyRequest = z.object({ id: z.unknown(), method: z.string() });

/**
 * MCP over a relay's socket. The SDK's stdio transport would drop a malformed request unanswered. A call that comes
 * while the supervisor is not `taking` any is left for the relay to send to the next.
 */
export function socketTransport(socket: Socket, taking: () => boolean): Transport {
  const transport: Transport = {
    async start() {
      socket.once('close', () => transport.onclose?.());
      readLines(socket, receive);
    },
    send: async (message) => void socket.write(jsonLine(message)),
    close: async () => void socket.destroy(),
  };

  function receive(line: string) {
    const message = parseJson(JSONRPCMessageSchema, line);
    if (message) return pass(message);
    const id = parseJson(anyRequest, line)?.id;
    const error = {
      code: ErrorCode.InvalidRequest,
      message: 'Not a valid MCP request: check its id, params and _meta',
    };
    if (id !== undefined) socket.write(jsonLine({ jsonrpc: '2.0', id, error }));
  }

  /** A call begins only once word of that has left this process. Other messages keep their place behind it. */
  function pass(message: JSONRPCMessage) {
    const isCall = 'id' in message && 'method' in message && message.method === 'tools/call';
    if (isCall && !taking()) return;
    const word = isCall ? jsonLine({ jsonrpc: '2.0', method: TAKEN, params: { requestId: message.id } }) : '';
    socket.write(word, (failure) => failure || socket.destroyed || transport.onmessage?.(message));
  }
  return transport;
}
