import { addressRange } from '../core/guards/addresses.ts';
import { CONFIRMABLE } from '../core/guards/confirmation.ts';
import { originPattern } from '../core/guards/origins.ts';
import { isGuarded, type NetworkPolicy, type Rules } from '../core/guards/rules.ts';
import { quote } from '../core/text.ts';
import type { Endpoint } from '../hosted/listener.ts';
import { type Flags, UsageError } from './command.ts';

const OPTIONAL_TOOLS = ['script', 'evaluate', 'storage'];
const ORIGINS = 'origins such as https://example.com, *.example.com or localhost:3000, with no path';
const RANGES = 'addresses or ranges such as 192.168.1.20 or 10.0.0.0/8';

/** Parses the flags of `serve` that deny tools or set guards. */
export function rulesOf(flags: Flags): Rules {
  const allowed = wordsOf(flags, 'allow', OPTIONAL_TOOLS);
  const refused = wordsOf(flags, 'deny', [...OPTIONAL_TOOLS, 'credentials']);
  const both = allowed.find((name) => refused.includes(name));
  if (both) throw new UsageError(`${both} is in both --allow and --deny`);
  const confirm = wordsOf(flags, 'confirm', CONFIRMABLE);
  const guards = {
    // Only a proxy can hold a WebSocket, so `write` needs a network policy, even one that allows everything.
    fence: networkPolicyOf(flags) ?? (confirm.includes('write') ? {} : undefined),
    confirm,
    denyCredentials: refused.includes('credentials'),
  };
  // A script can bypass any guard, since it runs as the user, so a guard denies it by default.
  const usually = isGuarded(guards) ? ['script', 'storage'] : ['storage'];
  const unlessAllowed = flags.http === undefined ? usually : OPTIONAL_TOOLS;
  const isDenied = (tool: string) =>
    refused.includes(tool) || (unlessAllowed.includes(tool) && !allowed.includes(tool));
  return { denied: OPTIONAL_TOOLS.filter(isDenied), ...guards };
}

/** Parses the value of `--http`. The default host is loopback. */
export function endpointOf(typed: string): Endpoint {
  const [, ipv6, host, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(typed.trim()) ?? [];
  const expected = 'PORT or HOST:PORT, such as 8931, 0.0.0.0:8931 or [::]:8931';
  if (!port || Number(port) > 65_535) throw new UsageError(`--http takes ${expected}, not ${quote(typed)}`);
  return { host: ipv6 ?? (!host || host === 'localhost' ? '127.0.0.1' : host), port: Number(port) };
}

export function wordsOf<Word extends string>(flags: Flags, flag: string, known: readonly Word[]): Word[] {
  return listOf(flags, flag, (word) => known.find((each) => each === word.toLowerCase()), known.join(' or ')) ?? [];
}

function networkPolicyOf(flags: Flags): NetworkPolicy | undefined {
  const read = listOf(flags, 'read-origins', originPattern, ORIGINS);
  const write = listOf(flags, 'write-origins', originPattern, ORIGINS);
  const origins = read || write ? { read: read ?? [], write: write ?? [] } : undefined;
  const publicOnly = flags['public-only'] || flags.http !== undefined;
  const addresses = listOf(flags, 'allow-address', addressRange, RANGES) ?? (publicOnly ? [] : undefined);
  return origins || addresses ? { origins, addresses } : undefined;
}

/** The values of a flag that may be repeated or given a list. An empty list is an error, and never means "no guard". */
function listOf<Value>(
  flags: Flags,
  flag: string,
  parse: (word: string) => Value | undefined,
  expected: string,
): Value[] | undefined {
  if (flags[flag] === undefined) return undefined;
  // A client's settings file passes through no shell, so quotes arrive as they were typed.
  const words = String(flags[flag]).match(/[^\s,;"']+/g) ?? [''];
  const values = words.map((word) => {
    const value = parse(word);
    if (value === undefined) throw new UsageError(`--${flag} takes ${expected}, not ${quote(word)}`);
    return value;
  });
  return [...new Set(values)];
}
