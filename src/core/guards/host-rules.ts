const FLAG = '--host-resolver-rules=';

export interface HostAndPort {
  host: string;
  port: number;
}

/** The value of `--host-resolver-rules` among Chrome's flags. If the flag is repeated, Chrome obeys the last. */
export function hostRulesIn(flags: string[]): string {
  return flags.findLast((flag) => flag.startsWith(FLAG))?.slice(FLAG.length) ?? '';
}

/** Applies Chrome's `MAP` and `EXCLUDE` rules to a host. Chrome does not apply them itself when it uses a proxy. */
export function mapHost(rules: string, { host, port }: HostAndPort): HostAndPort {
  const parsed = rules.split(',').map((rule) => rule.trim().toLowerCase().split(/\s+/));
  if (parsed.some(([action, glob]) => action === 'exclude' && fits(glob, host))) return { host, port };
  const rule = parsed.find(([action, glob]) => action === 'map' && (fits(glob, host) || fits(glob, `${host}:${port}`)));
  const [, toHost = host, toPort = port] = /^(.+?)(?::(\d+))?$/.exec(rule?.[2] ?? '') ?? [];
  return { host: toHost, port: Number(toPort) };
}

function fits(glob: string | undefined, text: string): boolean {
  const source = glob?.replace(/[^\w*?]/g, '\\$&').replace(/[*?]/g, (mark) => (mark === '*' ? '.*' : '.'));
  return source !== undefined && new RegExp(`^${source}$`).test(text);
}
