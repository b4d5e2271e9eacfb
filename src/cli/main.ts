#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { faultOf, faultText, messageOf } from '../core/fault.ts';
import { quote } from '../core/text.ts';
import { overallHelp, verbHelp } from './help.ts';
import { UsageError, verbs } from './verbs.ts';

// A client may strip PATH. The usual folders then stand in for it, here and in every process that this one starts.
process.env.PATH ||= '/usr/local/bin:/usr/bin:/bin:/snap/bin';

process.exitCode = await main(process.argv.slice(2)).catch((error) => {
  console.error(
    error instanceof UsageError ? `pillion: ${error.message} -- see \`pillion --help\`` : faultText(faultOf(error)),
  );
  return error instanceof UsageError ? 2 : 1;
});

async function main([name, ...args]: string[]): Promise<number> {
  if (name === '--version' || name === '-v') return print(version);
  if (name === '--help' || name === '-h' || name === 'help') return print(overallHelp());
  if (name === undefined) {
    console.error(overallHelp());
    return 2;
  }
  const verb = verbs.find((verb) => verb.name === name);
  if (!verb) throw new UsageError(`there is no command ${quote(name)}`);
  let parsed: ReturnType<typeof parseArgs>;
  try {
    const options = { ...verb.flags, help: { type: 'boolean', short: 'h' } } as const;
    parsed = parseArgs({ args, options, allowPositionals: !!verb.operands });
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  if (parsed.values.help) return print(verbHelp(verb));
  return (await (await verb.load()).run(parsed.values, parsed.positionals)) ?? 0;
}

function print(text: string): number {
  console.log(text);
  return 0;
}
