import type { Socket } from 'node:net';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { jsonLine, parseJson, readLines } from '../core/json-line.ts';
import { TAKEN } from '../core/relay/catalogue.ts';

const anyRequest = z.object({ id: z.unknown(), method: z.string() });

/**
 * MCP over a relay's socket. Unlike the SDK's stdio transport, it answers a malformed request. It ignores a call that
 * arrives while `taking` is false, and the relay then sends that call to the next supervisor.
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

  /** A call begins only once the relay has been sent `TAKEN`. Other messages take the same path, to keep their order. */
  function pass(message: JSONRPCMessage) {
    const isCall = 'id' in message && 'method' in message && message.method === 'tools/call';
    if (isCall && !taking()) return;
    const notice = isCall ? jsonLine({ jsonrpc: '2.0', method: TAKEN, params: { requestId: message.id } }) : '';
    socket.write(notice, (failure) => failure || socket.destroyed || transport.onmessage?.(message));
  }
  return transport;
}
