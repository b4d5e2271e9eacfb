import { type Verb, verbs } from './verbs.ts';

export function overallHelp(): string {
  return [
    'Pillion lets AI agents use your own signed-in Chrome, and hands it to you for logins and captchas.',
    'Usage: pillion <command> [flags]',
    columns(verbs.map(({ name, summary }) => [name, summary])),
    columns([
      ['--help', "This text; after a command, that command's flags"],
      ['--version', 'The version'],
    ]),
    'Settings are PILLION_ variables, listed in docs/configuration.md. Exit codes: 0; 1 refused or failed; 2 usage.',
  ].join('\n\n');
}

export function verbHelp({ name, summary, operands, flags = {} }: Verb): string {
  const rows = Object.entries(flags).map(([flag, { value = '', meaning }]): [string, string] => [
    `--${flag} ${value}`,
    meaning,
  ]);
  return [
    `Usage: pillion ${name}${operands ? ` ${operands}` : ''}${rows.length ? ' [flags]' : ''}`,
    summary,
    columns(rows),
  ]
    .join('\n\n')
    .trimEnd();
}

function columns(rows: [string, string][]): string {
  const width = Math.max(10, ...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
