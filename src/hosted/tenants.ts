import { once } from 'node:events';
import fs from 'node:fs/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { System } from '../actors/system.ts';
import type { Rules } from '../core/guards/rules.ts';
import { rules as rulesSchema } from '../core/guards/rules-schema.ts';
import type { Catalogue } from '../core/relay/catalogue.ts';
import { type CallWatcher, mcpServer } from '../mcp/server.ts';
import type { Limits } from './limits.ts';

/** What the server's flags give every key. */
export interface Offer {
  catalogue: Catalogue;
  rules: Rules;
}

/** Makes each key a client of the one supervisor, under rules that name it. */
export class Tenants {
  readonly #system: System;
  readonly #offer: Offer;
  readonly #limits: Limits;

  constructor(system: System, offer: Offer, limits: Limits) {
    this.#system = system;
    this.#offer = offer;
    this.#limits = limits;
  }

  async serve(tenant: string, transport: Transport, watch: CallWatcher): Promise<void> {
    const { catalogue } = this.#offer;
    const tools = catalogue.tools.map(({ listing }) => listing);
    const folder = this.#system.paths.tenant(tenant).downloads;
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    const instructions = `${catalogue.instructions}
The browser is on a server, and so is every file that a reply names. Fetch one from the downloads address in browserStatus, with your key.`;
    const listed = tools.map(({ name }) => name);
    const client = { folder, files: [], listed, rules: this.#rulesFor(tenant), settings: {} };
    const server = mcpServer(this.#system, client, { instructions, watch });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    await server.connect(transport);
  }

  /** Lanes outlive a crash. None may outlive its key, or lend an old fence to the cookie jar that new lanes will join. */
  async endOutdatedLanes(tenants: string[]): Promise<void> {
    const system = this.#system;
    const written = (rules: Rules) => JSON.stringify(rulesSchema.parse({ ...rules, readOnly: undefined }));
    const current = tenants.map((tenant) => written(this.#rulesFor(tenant)));
    const outdated = () =>
      system.overview().lanes.filter(({ lane }) => !current.includes(written(system.rulesOf(lane) ?? {})));
    for (const { lane } of outdated())
      system.tellLane(lane, { type: 'end', why: "the server's keys or flags changed" });
    while (outdated().length > 0) await once(system, 'change');
  }

  #rulesFor(id: string): Rules {
    const { PILLION_KEY_LANES: maxLanes, PILLION_KEY_TABS: maxTabs } = this.#limits;
    return { ...this.#offer.rules, tenant: { id, maxLanes, maxTabs, ...this.#system.paths.tenant(id) } };
  }
}
