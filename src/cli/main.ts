#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { faultOf, faultText, messageOf } from '../core/fault.ts';
import { quote } from '../core/text.ts';
import { type Command, UsageError } from './command.ts';
import { commands } from './commands.ts';

// An MCP client may strip PATH. This process and its children then search the usual folders.
process.env.PATH ||= '/usr/local/bin:/usr/bin:/bin:/snap/bin';

process.exitCode = await main(process.argv.slice(2)).catch((error) => {
  const isUsage = error instanceof UsageError;
  console.error(isUsage ? `pillion: ${error.message} -- see \`pillion --help\`` : faultText(faultOf(error)));
  return isUsage ? 2 : 1;
});

async function main([name, ...args]: string[]): Promise<number> {
  if (name === '--version' || name === '-v') return print(version);
  if (name === '--help' || name === '-h' || name === 'help') return print(overallHelp());
  if (name === undefined) {
    console.error(overallHelp());
    return 2;
  }
  const command = commands.find((command) => command.name === name);
  if (!command) throw new UsageError(`there is no command ${quote(name)}`);
  let parsed: ReturnType<typeof parseArgs>;
  try {
    const options = { ...command.flags, help: { type: 'boolean', short: 'h' } } as const;
    parsed = parseArgs({ args, options, allowPositionals: !!command.operands });
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  if (parsed.values.help) return print(commandHelp(command));
  return (await (await command.load()).run(parsed.values, parsed.positionals)) ?? 0;
}

function print(text: string): number {
  console.log(text);
  return 0;
}

function overallHelp(): string {
  return [
    'Pillion lets AI agents use your own signed-in Chrome, and hands it to you for logins and captchas.',
    'Usage: pillion <command> [flags]',
    columns(commands.map(({ name, summary }) => [name, summary])),
    columns([
      ['--help', "This text; after a command, that command's flags"],
      ['--version', 'The version'],
    ]),
    'Settings are PILLION_ variables, listed in docs/configuration.md. Exit codes: 0; 1 refused or failed; 2 usage.',
  ].join('\n\n');
}

function commandHelp({ name, summary, operands, flags = {} }: Command): string {
  const table = columns(
    Object.entries(flags).map(([flag, { value = '', meaning }]) => [`--${flag} ${value}`, meaning]),
  );
  const usage = `Usage: pillion ${name}${operands ? ` ${operands}` : ''}${table ? ' [flags]' : ''}`;
  return [usage, summary, table].join('\n\n').trimEnd();
}

function columns(rows: [string, string][]): string {
  const width = Math.max(10, ...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
