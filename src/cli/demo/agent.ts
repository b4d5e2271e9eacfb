import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import { built } from '../../actors/paths.ts';
import { Unfinished } from './unfinished.ts';

const reply = z.object({ content: z.tuple([z.object({ text: z.string() })]), isError: z.boolean().optional() });

/** Longer than any deadline of the server's that the demo can meet, so that a failure comes with its cause. */
const CALL_MS = 240_000;

/** An MCP client like any other: it starts `pillion serve` and speaks to it over stdio. */
export class Agent {
  readonly #client = new Client({ name: 'pillion-demo', version });

  static async connect(env: Record<string, string>): Promise<Agent> {
    const agent = new Agent();
    const args = [built('pillion.js'), 'serve'];
    // Whatever the relay writes to stderr, it says again in the reply to a call.
    await agent.#client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
    return agent;
  }

  async text(name: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<string> {
    // The SDK never removes its listener, so each call gets a signal of its own.
    const options = { timeout: CALL_MS, signal: signal && AbortSignal.any([signal]) };
    const { content, isError } = reply.parse(
      await this.#client.callTool({ name, arguments: args }, undefined, options),
    );
    if (isError) throw new Unfinished(content[0].text.split('\n')[0]);
    return content[0].text;
  }

  async json<Value>(shape: z.ZodType<Value>, ...call: Parameters<Agent['text']>): Promise<Value> {
    return shape.parse(JSON.parse(await this.text(...call)));
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
