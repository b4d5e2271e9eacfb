import type { Command } from './command.ts';

const repeatable = (value: string, meaning: string) => ({ type: 'string', multiple: true, value, meaning }) as const;

export const commands: Command[] = [
  {
    name: 'serve',
    summary: 'Speak MCP on stdio, as the command to register with a client, or over HTTP',
    flags: {
      http: { type: 'string', value: '[HOST:]PORT', meaning: 'Be a server for the keys in PILLION_API_KEYS' },
      'trust-proxy': { type: 'boolean', meaning: "With --http: believe the nearest proxy's forwarded headers" },
      tools: { type: 'string', value: 'core', meaning: 'List only the tools for lanes, tabs, scripts and the person' },
      files: repeatable('DIR', 'One more folder for uploads, saveTo and file: addresses'),
      allow: repeatable(
        'storage,script,evaluate',
        'List these tools; storage, and under a guard script, is unlisted without this',
      ),
      deny: repeatable(
        'script,evaluate,credentials',
        'Refuse these tools; credentials is a guard that leaves password, code and card fields to you',
      ),
      'read-origins': repeatable('ORIGINS', 'Guard: reach only these origins'),
      'write-origins': repeatable('ORIGINS', 'Guard: reach these too, and change only these'),
      confirm: repeatable('submit,write,download,new-origin,carry', 'Guard: ask you before each of these'),
      'public-only': { type: 'boolean', meaning: 'Guard: reach no loopback or private address' },
      'allow-address': repeatable('CIDR', 'Guard: the same, except for these'),
    },
    load: () => import('./commands/serve.ts'),
  },
  {
    name: 'show',
    summary: 'Open the hidden browser for yourself; agents keep working',
    load: () => import('./commands/show.ts'),
  },
  {
    name: 'hide',
    summary: 'Drop your claim on the screen',
    flags: { force: { type: 'boolean', meaning: "Withdraw the lanes' handoffs too" } },
    load: () => import('./commands/hide.ts'),
  },
  {
    name: 'stop',
    summary: 'Stop Chrome, its display and the supervisor; logins are kept',
    flags: { force: { type: 'boolean', meaning: 'Stop even with live lanes or claims' } },
    load: () => import('./commands/stop.ts'),
  },
  { name: 'lock', summary: 'Make every lane read-only, until unlock', load: () => import('./commands/lock.ts') },
  {
    name: 'unlock',
    summary: 'Lift the lock, for good or for some minutes',
    operands: '[MINUTES]',
    load: () => import('./commands/unlock.ts'),
  },
  {
    name: 'secret',
    summary: 'Keep a password in your keyring, which agents can have typed by its name',
    operands: 'set NAME | list | rm NAME',
    flags: {
      origin: { type: 'string', value: 'ORIGIN', meaning: 'With set: the only site that may be given it' },
      totp: { type: 'boolean', meaning: 'With set: it is a seed, whose current one-time code is typed' },
    },
    load: () => import('./commands/secret.ts'),
  },
  { name: 'watch', summary: 'Open the control room', load: () => import('./commands/watch.ts') },
  {
    name: 'status',
    summary: 'Print what is running; starts nothing',
    flags: { json: { type: 'boolean', meaning: 'Print JSON, with the process ids' } },
    load: () => import('./commands/status.ts'),
  },
  {
    name: 'doctor',
    summary: 'Check this machine and name each fix; installs nothing',
    load: () => import('./commands/doctor.ts'),
  },
  {
    name: 'demo',
    summary: 'Watch an agent meet a login on a local site, and hand you the browser',
    flags: {
      auto: { type: 'boolean', meaning: 'Let a second browser play you, as happens when there is no terminal' },
      manual: { type: 'boolean', meaning: 'Wait for you, even with no terminal' },
    },
    load: () => import('./commands/demo.ts'),
  },
  {
    name: 'skill',
    summary: 'Print the folder of the skill that teaches agents to use Pillion',
    load: () => import('./commands/skill.ts'),
  },
];
