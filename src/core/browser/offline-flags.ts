/** Keeps a browser off the network, for the demo, the doctor's trial and the tests. Every host name leads to loopback. */
export const offlineFlags = [
  '--no-first-run',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * 127.0.0.1',
];

/** The offline flags come last, because Chrome uses the last value of a repeated flag. */
export function withOfflineFlags(flags: string[]): string[] {
  return [...new Set([...flags, ...offlineFlags])];
}
