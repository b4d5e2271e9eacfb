import fs from 'node:fs/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Machines } from '../actors/machines.ts';
import type { Rules } from '../core/guards/rules.ts';
import { rules as rulesSchema } from '../core/guards/rules-schema.ts';
import type { Catalogue } from '../core/relay/catalogue.ts';
import { type CallWatcher, type McpDependencies, mcpServer } from '../mcp/server.ts';
import type { Limits } from './limits.ts';

type Dependencies = McpDependencies & { machines: Machines };

/** The tools and guards that the server's flags give every key. */
export interface ServerOptions {
  catalogue: Catalogue;
  rules: Rules;
}

/** Makes each key a client of the one supervisor, under rules that name it. */
export class Tenants {
  readonly #dependencies: Dependencies;
  readonly #options: ServerOptions;
  readonly #limits: Limits;

  constructor(dependencies: Dependencies, options: ServerOptions, limits: Limits) {
    this.#dependencies = dependencies;
    this.#options = options;
    this.#limits = limits;
  }

  async serve(tenant: string, transport: Transport, watch: CallWatcher): Promise<void> {
    const { catalogue } = this.#options;
    const tools = catalogue.tools.map(({ listing }) => listing);
    const folder = this.#dependencies.paths.tenant(tenant).downloads;
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    const instructions = `${catalogue.instructions}
The browser is on a server, and so is every file that a reply names. Fetch one from the downloads address in browserStatus, with your key.`;
    const listed = tools.map(({ name }) => name);
    const client = { folder, files: [], listed, rules: this.#rulesFor(tenant), settings: {} };
    const server = mcpServer(this.#dependencies, client, { instructions, watch });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    await server.connect(transport);
  }

  /** Ends the lanes that outlived a crash, if their key is gone or their guards are no longer those of new lanes. */
  async endOutdatedLanes(tenants: string[]): Promise<void> {
    const { machines } = this.#dependencies;
    const written = (rules: Rules) => JSON.stringify(rulesSchema.parse({ ...rules, readOnly: undefined }));
    const current = tenants.map((tenant) => written(this.#rulesFor(tenant)));
    const outdated = () => machines.overview().lanes.filter(({ rules }) => !current.includes(written(rules)));
    for (const { lane } of outdated())
      machines.sendToLane(lane, { type: 'end', why: "the server's keys or flags changed" });
    while (outdated().length > 0) await machines.nextChange();
  }

  #rulesFor(id: string): Rules {
    const { PILLION_KEY_LANES: maxLanes, PILLION_KEY_TABS: maxTabs } = this.#limits;
    return { ...this.#options.rules, tenant: { id, maxLanes, maxTabs, ...this.#dependencies.paths.tenant(id) } };
  }
}
