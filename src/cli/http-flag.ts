import { quote } from '../core/text.ts';
import type { Endpoint } from '../hosted/port.ts';
import { UsageError } from './verbs.ts';

/** Where `--http` listens. With no host, that is loopback. */
export function endpointOf(typed: string): Endpoint {
  const [, six, host, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(typed.trim()) ?? [];
  if (!port || Number(port) > 65_535)
    throw new UsageError(
      `--http takes PORT or HOST:PORT, such as 8931, 0.0.0.0:8931 or [::]:8931, not ${quote(typed)}`,
    );
  return { host: six ?? (!host || host === 'localhost' ? '127.0.0.1' : host), port: Number(port) };
}
