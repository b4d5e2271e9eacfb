import { quote } from '../core/text.ts';
import type { Endpoint } from '../hosted/port.ts';
import { UsageError } from './command.ts';

/** Parses the value of `--http`. The default host is loopback. */
export function endpointOf(typed: string): Endpoint {
  const [, ipv6, host, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(typed.trim()) ?? [];
  const expected = 'PORT or HOST:PORT, such as 8931, 0.0.0.0:8931 or [::]:8931';
  if (!port || Number(port) > 65_535) throw new UsageError(`--http takes ${expected}, not ${quote(typed)}`);
  return { host: ipv6 ?? (!host || host === 'localhost' ? '127.0.0.1' : host), port: Number(port) };
}
