import { isUtf8 } from 'node:buffer';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { pathsOf, prepareFolders } from '../../actors/paths.ts';
import { Keyring } from '../../actors/secrets/keyring.ts';
import { codedError, ignoreCodes } from '../../core/fault.ts';
import { keyOf, nameProblem, ORIGIN_RULE, originOf, parseValue, secretsIn } from '../../core/secrets/secret.ts';
import { quote } from '../../core/text.ts';
import { platform } from '../../platform/index.ts';
import { type Flags, UsageError } from '../command.ts';

const MAX_INPUT_BYTES = 10_000;

export async function run({ origin, totp }: Flags, [action, name, ...rest]: string[]): Promise<undefined> {
  const keyring = new Keyring(pathsOf(), platform.findDesktop());
  // An extra argument may be the secret itself, so the error does not quote it.
  if (rest.length > 0) throw new UsageError('a secret is read from the terminal or stdin, never from the command line');
  if (action === 'set' && name !== undefined) await set(keyring, name, origin, !!totp);
  else if (action === 'rm' && name !== undefined && !origin && !totp) await remove(keyring, name);
  else if (action === 'list' && name === undefined && !origin && !totp) list(keyring);
  else throw new UsageError('secret takes set NAME --origin ORIGIN [--totp], list, or rm NAME');
}

async function set(keyring: Keyring, name: string, given: Flags[string], isSeed: boolean): Promise<void> {
  const problem = nameProblem(name);
  if (problem) throw new UsageError(`${quote(name)} cannot be a secret's name: ${problem}`);
  const origin = typeof given === 'string' && originOf(given);
  if (!origin)
    throw new UsageError(`--origin ${given ? `cannot be ${quote(String(given))}` : 'is needed'}: ${ORIGIN_RULE}`);
  const value = process.stdin.isTTY ? await prompt(`${name} for ${origin}: `) : await readStdin();
  const parsed = parseValue(value, isSeed);
  if ('problem' in parsed) throw codedError('BAD_ARGUMENT', parsed.problem, 'give another value; nothing was stored');
  prepareFolders(pathsOf());
  await keyring.set({ name, origin, ...parsed });
  const typed = parsed.totp ? 'its current code' : 'it';
  console.log(`Stored ${name}. Agents can have ${typed} typed into ${origin}, and nowhere else.`);
}

async function remove(keyring: Keyring, name: string): Promise<void> {
  if (await keyring.remove(name)) return console.log(`Removed ${name}.`);
  const inEnvironment = secretsIn(process.env).some((secret) => keyOf(secret.name) === keyOf(name));
  const next = inEnvironment ? 'unset its variable, and run `pillion stop`' : 'see `pillion secret list`';
  throw codedError('NOT_FOUND', `the keyring holds no secret ${quote(name)}`, next);
}

function list(keyring: Keyring): void {
  const rows = [
    ...secretsIn(process.env).map(({ name, origin }) => ({ name, origin, source: 'environment' })),
    ...keyring.list().map((secret) => ({ ...secret, source: 'keyring' })),
  ];
  const widest = (column: 'name' | 'origin') => Math.max(...rows.map((row) => row[column].length));
  for (const { name, origin, source } of rows)
    console.log(`${name.padEnd(widest('name'))}  ${origin.padEnd(widest('origin'))}  ${source}`);
  if (rows.length === 0)
    console.error('There are no secrets. Store one with `pillion secret set NAME --origin ORIGIN`.');
}

/** Reads a line from the terminal without echoing it. */
async function prompt(question: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(question);
  const givenUp = new Promise<undefined>((resolve) => lines.once('close', () => resolve(undefined)));
  const value = await Promise.race([lines.question('').catch(ignoreCodes('ABORT_ERR')), givenUp]);
  lines.close();
  process.stderr.write('\n');
  if (value === undefined) throw codedError('CANCELLED', 'nothing was stored', 'run it again to store it');
  return value;
}

/** Reads the value from stdin, without the line breaks that `echo` and editors add. */
async function readStdin(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_INPUT_BYTES) break;
  }
  // Nobody sees what is typed, so a value that was misread would go unnoticed.
  const refuse = (what: string, next: string) => codedError('BAD_ARGUMENT', what, `${next}; nothing was stored`);
  if (bytes.length <= MAX_INPUT_BYTES && (!isUtf8(bytes) || bytes.includes(0)))
    throw refuse('stdin is not UTF-8 text', 'convert it, or type the value at the prompt');
  const value = new TextDecoder().decode(bytes).replace(/^[\r\n]+|[\r\n]+$/g, '');
  if (/[\r\n]/.test(value)) throw refuse('stdin has several lines', 'give only the value, as with `head -1`');
  return value;
}
