import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import { built } from '../../actors/paths.ts';
import { DemoError } from './demo-error.ts';

const reply = z.object({ content: z.tuple([z.object({ text: z.string() })]), isError: z.boolean().optional() });

/** This is longer than the server's own deadlines, so that a failure is the server's error and not a bare time-out. */
const CALL_MS = 240_000;

/** The demo's agent: an ordinary MCP client, which starts `pillion serve` and talks to it over stdio. */
export class Agent {
  readonly #client = new Client({ name: 'pillion-demo', version });

  static async connect(env: Record<string, string>): Promise<Agent> {
    const agent = new Agent();
    const args = [built('pillion.js'), 'serve'];
    // stderr is ignored, because the relay repeats its errors in the reply to the next call.
    await agent.#client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
    return agent;
  }

  async text(name: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<string> {
    // The SDK never removes its listener, so each call gets a signal of its own.
    const options = { timeout: CALL_MS, signal: signal && AbortSignal.any([signal]) };
    const result = await this.#client.callTool({ name, arguments: args }, undefined, options);
    const { content, isError } = reply.parse(result);
    if (isError) throw new DemoError(content[0].text.split('\n')[0]);
    return content[0].text;
  }

  async json<Value>(shape: z.ZodType<Value>, ...call: Parameters<Agent['text']>): Promise<Value> {
    return shape.parse(JSON.parse(await this.text(...call)));
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
