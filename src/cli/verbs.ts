export type Flags = Record<string, string | boolean | (string | boolean)[] | undefined>;

export interface Verb {
  name: string;
  summary: string;
  flags?: Record<string, { type: 'boolean' | 'string'; multiple?: boolean; value?: string; meaning: string }>;
  /** What may follow the verb, as the help shows it. */
  operands?: string;
  /** Each verb loads only its own code, which keeps the relay small. `run` may return an exit code. */
  load(): Promise<{ run(flags: Flags, operands: string[]): Promise<number | undefined> }>;
}

/** A mistake in the command line: exit code 2. */
export class UsageError extends Error {}

export const verbs: Verb[] = [
  {
    name: 'serve',
    summary: 'Speak MCP on stdio, as the command to register with a client, or over HTTP',
    flags: {
      http: { type: 'string', value: '[HOST:]PORT', meaning: 'Be a server for the keys in PILLION_API_KEYS' },
      'trust-proxy': { type: 'boolean', meaning: "With --http: believe the nearest proxy's forwarded headers" },
      tools: { type: 'string', value: 'core', meaning: 'List only the tools for lanes, tabs, scripts and the person' },
      files: {
        type: 'string',
        multiple: true,
        value: 'DIR',
        meaning: 'One more folder for uploads, saveTo and file: addresses',
      },
      allow: {
        type: 'string',
        multiple: true,
        value: 'storage,script,evaluate',
        meaning: 'List these tools; storage, and under a guard script, is unlisted without this',
      },
      deny: {
        type: 'string',
        multiple: true,
        value: 'script,evaluate,credentials',
        meaning: 'Refuse these tools; credentials is a guard that leaves password, code and card fields to you',
      },
      'read-origins': { type: 'string', multiple: true, value: 'ORIGINS', meaning: 'Guard: reach only these origins' },
      'write-origins': {
        type: 'string',
        multiple: true,
        value: 'ORIGINS',
        meaning: 'Guard: reach these too, and change only these',
      },
      confirm: {
        type: 'string',
        multiple: true,
        value: 'submit,download,new-origin',
        meaning: 'Guard: ask you before each of these',
      },
      'public-only': { type: 'boolean', meaning: 'Guard: reach no loopback or private address' },
      'allow-address': { type: 'string', multiple: true, value: 'CIDR', meaning: 'Guard: the same, except for these' },
    },
    load: () => import('./verbs/serve.ts'),
  },
  {
    name: 'show',
    summary: 'Open the hidden browser for yourself; agents keep working',
    load: () => import('./verbs/show.ts'),
  },
  {
    name: 'hide',
    summary: 'Drop your claim on the screen',
    flags: { force: { type: 'boolean', meaning: "Withdraw the lanes' handoffs too" } },
    load: () => import('./verbs/hide.ts'),
  },
  {
    name: 'stop',
    summary: 'Stop Chrome, its display and the supervisor; logins are kept',
    flags: { force: { type: 'boolean', meaning: 'Stop even with live lanes or claims' } },
    load: () => import('./verbs/stop.ts'),
  },
  { name: 'lock', summary: 'Make every lane read-only, until unlock', load: () => import('./verbs/lock.ts') },
  {
    name: 'unlock',
    summary: 'Lift the lock, for good or for some minutes',
    operands: '[MINUTES]',
    load: () => import('./verbs/unlock.ts'),
  },
  {
    name: 'secret',
    summary: 'Keep a password in your keyring, which agents can have typed by its name',
    operands: 'set NAME | list | rm NAME',
    flags: { origin: { type: 'string', value: 'ORIGIN', meaning: 'With set: the only site that may be given it' } },
    load: () => import('./verbs/secret.ts'),
  },
  { name: 'watch', summary: 'Open the control room', load: () => import('./verbs/watch.ts') },
  {
    name: 'status',
    summary: 'Print what is running; starts nothing',
    flags: { json: { type: 'boolean', meaning: 'Print JSON, with the process ids' } },
    load: () => import('./verbs/status.ts'),
  },
  {
    name: 'doctor',
    summary: 'Check this machine and name each fix; installs nothing',
    load: () => import('./verbs/doctor.ts'),
  },
  {
    name: 'demo',
    summary: 'Watch an agent meet a login on a local site, and hand you the browser',
    flags: {
      auto: { type: 'boolean', meaning: 'Let a second browser play you, as happens when there is no terminal' },
      manual: { type: 'boolean', meaning: 'Wait for you, even with no terminal' },
    },
    load: () => import('./verbs/demo.ts'),
  },
  {
    name: 'skill',
    summary: 'Print the folder of the skill that teaches agents to use Pillion',
    load: () => import('./verbs/skill.ts'),
  },
];
