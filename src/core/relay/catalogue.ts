/** What a client learns before its first call. Made from the tools at build time, so that the relay needs no SDK. */
export interface Catalogue {
  version: string;
  /** In milliseconds since 1970. */
  builtAt: number;
  instructions: string;
  /** Newest first. */
  protocolVersions: string[];
  tools: { core: boolean; listing: { name: string } }[];
}
