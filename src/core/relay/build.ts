export interface Build {
  version: string;
  /** Tells apart two builds of one version, in milliseconds since 1970. */
  builtAt: number;
}

export function isNewer(build: Build, than: Build): boolean {
  if (build.version === than.version) return build.builtAt > than.builtAt;
  return build.version.localeCompare(than.version, 'en', { numeric: true }) > 0;
}
