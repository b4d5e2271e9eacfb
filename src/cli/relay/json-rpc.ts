import { type Fault, faultText } from '../../core/fault.ts';

export type Id = string | number;

/** As much of a message as the relay looks at. The supervisor checks the rest. */
export interface Message {
  id?: Id;
  method?: string;
  params?: { protocolVersion?: unknown; requestId?: Id };
}

export function readMessage(line: string): Message | undefined {
  try {
    const message: unknown = JSON.parse(line);
    return typeof message === 'object' && message && 'jsonrpc' in message ? (message as Message) : undefined;
  } catch {
    return undefined;
  }
}

export function result(id: Id | undefined, result: object): string {
  return JSON.stringify({ jsonrpc: '2.0', id, result });
}

export function protocolError(id: Id | null, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });
}

export function failedCall(id: Id, fault: Fault): string {
  return result(id, { content: [{ type: 'text', text: faultText(fault) }], isError: true });
}
