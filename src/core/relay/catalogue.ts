/** What a client learns before its first call. It is generated at build time, so the relay needs no MCP SDK. */
export interface Catalogue {
  version: string;
  /** The time of the build, in epoch milliseconds. */
  builtAt: number;
  instructions: string;
  /** Newest first. */
  protocolVersions: string[];
  tools: { core: boolean; listing: { name: string } }[];
}

/** The notification that the supervisor has begun a call. A relay may send any other call again to the next supervisor. */
export const TAKEN = 'pillion/taken';
