export interface Build {
  version: string;
  /** The time of the build in epoch milliseconds, which orders two builds of one version. */
  builtAt: number;
}

export function isNewer(build: Build, than: Build): boolean {
  if (build.version === than.version) return build.builtAt > than.builtAt;
  return build.version.localeCompare(than.version, 'en', { numeric: true }) > 0;
}
