import { type Fault, faultText } from '../../core/fault.ts';
import { parseJsonObject } from '../../core/json-line.ts';

export type RpcId = string | number;

/** The fields of a JSON-RPC message that the relay reads. The supervisor validates the rest. */
export interface RpcMessage {
  id?: RpcId;
  method?: string;
  params?: { protocolVersion?: unknown; requestId?: RpcId };
}

export function readMessage(line: string): RpcMessage | undefined {
  const message = parseJsonObject(line);
  return message && 'jsonrpc' in message ? message : undefined;
}

export function result(id: RpcId | undefined, result: object): string {
  return JSON.stringify({ jsonrpc: '2.0', id, result });
}

export function protocolError(id: RpcId | null, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });
}

export function failedCall(id: RpcId, fault: Fault): string {
  return result(id, { content: [{ type: 'text', text: faultText(fault) }], isError: true });
}
