import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

/** A bare MCP client on stdio. The SDK's checks every message, and that time would be charged to the servers. */
export class Connection {
  tools = [];
  instructions = '';
  /** The text of every reply, and of every file that was read. */
  texts = [];
  #child;
  #folder;
  #waiting = new Map();
  #nextId = 1;
  #lastWords = '';
  #ended;

  /** `cwd` is also the client's one root. */
  constructor(command, args, { cwd, env }) {
    this.#folder = cwd;
    this.#child = spawn(command, args, { cwd, env });
    this.#child.stderr.on('data', (chunk) => {
      this.#lastWords = (this.#lastWords + chunk).slice(-2000);
    });
    for (const source of [this.#child, this.#child.stdin]) source.on('error', ({ message }) => this.#end(message));
    this.#child.on('exit', (code, signal) => this.#end(signal ?? `code ${code}`));
    createInterface({ input: this.#child.stdout }).on('line', (line) => line.trim() && this.#receive(JSON.parse(line)));
  }

  async open() {
    const hello = await this.#request('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: { roots: {} },
      clientInfo: { name: 'bench', version: '1' },
    });
    this.instructions = hello.instructions ?? '';
    this.#send({ method: 'notifications/initialized' });
    let cursor;
    do {
      const page = await this.#request('tools/list', { cursor });
      this.tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
  }

  call = async (name, args = {}) => {
    const { content = [], isError } = await this.#request('tools/call', { name, arguments: args });
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    this.texts.push(text);
    if (isError) throw new Error(`${name}: ${text}`);
    const image = content.find(({ type }) => type === 'image');
    return { text, image: image && Buffer.from(image.data, 'base64') };
  };

  /** A model would spend tokens on a file that a reply points to, so it counts. */
  readFile = (file) => {
    this.texts.push(fs.readFileSync(path.resolve(this.#folder, file), 'utf8'));
    return this.texts.at(-1);
  };

  /** A server on stdio ends when its input does. */
  close() {
    this.#child.stdin.end();
  }

  #request(method, params) {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const id = this.#nextId++;
      this.#waiting.set(id, { resolve, reject });
      this.#send({ id, method, params });
    });
  }

  #send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  #receive({ id, method, result, error }) {
    if (id === undefined) return;
    if (method === 'roots/list') return this.#send({ id, result: { roots: [{ uri: pathToFileURL(this.#folder) }] } });
    if (method === 'ping') return this.#send({ id, result: {} });
    if (method) return this.#send({ id, error: { code: -32601, message: 'Method not found' } });
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiter?.reject(new Error(error.message));
    else waiter?.resolve(result);
  }

  #end(why) {
    this.#ended ??= new Error(`the server ended (${why}) ${this.#lastWords}`.trim());
    for (const { reject } of this.#waiting.values()) reject(this.#ended);
  }
}
