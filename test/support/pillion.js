import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { execa } from 'execa';
import { executable, leanFlags } from './chromium.js';
import { connectHttp, startHosted } from './hosted.js';
import { installForNobody } from './ordinary-user.js';
import { isAlive } from './processes.js';
import { askSupervisor } from './sockets.js';
import { checkForUnexpectedErrors } from './unexpected-errors.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const entry = path.resolve(root, 'dist', 'pillion.js');

/**
 * A Pillion with a state folder of its own, and ways to use it as a client and from the command line. `end()` stops it
 * and removes its files. `ordinary` runs it as a user other than root, `installed` names another command to run, and
 * `scratch` is a folder to use in place of a new one.
 */
export function makePillion(
  settings = {},
  {
    ordinary = settings.PILLION_DISPLAY === 'sway',
    installed,
    scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-'))),
  } = {},
) {
  // The clients' working folder stands beside the home folder, which Pillion does not open to agents.
  const [folder, home] = ['work', 'home'].map((name) => path.join(scratch, name));
  for (const each of [folder, home]) fs.mkdirSync(each, { recursive: true });
  const { command, flags } =
    installed ??
    (ordinary && process.getuid() === 0
      ? installForNobody(root, scratch)
      : { command: [process.execPath, entry], flags: [] });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    // Pillion would otherwise find the keyring of whoever runs the tests.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    PILLION_STATE: path.join(folder, 'state'),
    PILLION_CHROME: executable,
    PILLION_CHROME_ARGS: JSON.stringify([...leanFlags, ...flags]),
    PILLION_DISPLAY: 'headless',
    PILLION_PRESENTER: 'web',
    ...settings,
  };
  const agents = [];
  const servers = [];
  const cli = (...args) => {
    const options = { env, extendEnv: false, reject: false, cwd: folder };
    return execa(command[0], [...command.slice(1), ...args], options);
  };

  const readLog = () => {
    const file = path.join(env.PILLION_STATE, 'logs', 'supervisor.log');
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  };
  let checkedLength = readLog().length;
  /** Checks what the supervisor has logged since the last check. */
  function checkLog() {
    const fresh = readLog().slice(checkedLength);
    checkedLength += fresh.length;
    checkForUnexpectedErrors(fresh);
  }

  /** Does what `pillion stop --force` does. The CLI is started only when it may have to clean up after a crash. */
  async function stop() {
    if (!fs.existsSync(env.PILLION_STATE)) return;
    const stopping = await askSupervisor(env.PILLION_STATE, { verb: 'stop', force: true });
    if (!stopping) await cli('stop', '--force');
    while (stopping && isAlive(stopping.pid)) await sleep(10);
  }

  const disconnect = () => Promise.all(agents.splice(0).map(({ client }) => client.close()));
  return {
    folder,
    env,
    cli,
    checkLog,
    stop,
    disconnect,
    /** What `pillion status --json` prints. */
    status: async () =>
      (await askSupervisor(env.PILLION_STATE, { verb: 'status' })) ??
      JSON.parse((await cli('status', '--json')).stdout),
    async connect({ args = [], env: own, roots, cwd = folder, command: program = command } = {}) {
      const agent = await connectAgent({ command: program, args, env: { ...env, ...own }, cwd, roots });
      agents.push(agent);
      return agent;
    },
    /** `serve --http`, on a free port. Its `connect` takes a key. */
    async host(flags = [], serve = ['serve', '--http', '0']) {
      const server = await startHosted([...command, ...serve, ...flags], { env, cwd: folder });
      servers.push(server);
      const connect = async (key, { roots } = {}) => {
        agents.push(
          agentOf(await connectHttp(server.url('/mcp'), { 'x-api-key': key }, { client: makeClient(roots) })),
        );
        return agents.at(-1);
      };
      return { ...server, connect };
    },
    async end() {
      await disconnect();
      await Promise.all(servers.map((server) => server.signal()));
      await stop();
      const output = [readLog().slice(checkedLength), ...servers.flatMap(({ lines }) => lines)].join('\n');
      fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
      checkForUnexpectedErrors(output);
    },
  };
}

function makeClient(roots) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: roots ? { roots: {} } : {} });
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  return client;
}

async function connectAgent({ command, args, env, cwd, roots }) {
  const client = makeClient(roots);
  const transport = new StdioClientTransport({
    command: command[0],
    args: [...command.slice(1), 'serve', ...args],
    env,
    cwd,
    stderr: 'ignore',
  });
  await client.connect(transport);
  return { ...agentOf(client), pid: transport.pid };
}

/** A connected client, with short ways to call its tools. */
export function agentOf(client) {
  /** The reply's text. A failure is thrown, with that text as its message. */
  async function text(name, args = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  const json = async (...call) => JSON.parse(await text(...call));

  /** The tools, bound to one lane. */
  function inLane(id) {
    const call = (name, args, options) => json(name, { lane: id, ...args }, options);
    const script = (source, args, options) => call('script', { source, ...args }, options);
    return {
      id,
      call,
      script,
      text: (name, args, options) => text(name, { lane: id, ...args }, options),
      run: async (source, args) => (await script(source, args)).returned,
      act: (...steps) => text('act', { lane: id, steps }),
      evaluate: async (expression, args) => (await call('evaluate', { expression, ...args })).returned,
      // `open` navigates by the tool, and `go` by a script, which starts the lane's script host.
      open: (url) => text('navigate', { lane: id, url }),
      go: (url, args) => script(`await page.goto(${JSON.stringify(url)})`, args),
    };
  }
  return { client, text, json, inLane, lane: async (args) => inLane(await text('openLane', args)) };
}

/** Expects a call to fail. Gives the error's code, its first line and, for a script, the details on its second line. */
export async function failure(call) {
  const { message } = await call.then(
    (value) => Promise.reject(new Error(`expected a failure, got ${JSON.stringify(value)}`)),
    (error) => error,
  );
  const [line, details] = message.split('\n');
  return {
    code: line.match(/^\[(\w+)\] .+ -- .+/)?.[1],
    line,
    message,
    ...(details?.startsWith('{') && JSON.parse(details)),
  };
}

export const codeOf = async (call) => (await failure(call)).code;
export const lineOf = async (call) => (await failure(call)).line;

/** The id of the tab that a page report is about. */
export const tabOf = (report) => report.split(' ')[1];
