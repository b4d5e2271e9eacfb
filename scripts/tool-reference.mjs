import { evaluateSource } from './bundling.mjs';

/** The skill has a copy of its own, since people copy its folder without the docs. */
export const REFERENCE_FILES = ['docs/reference.md', 'skills/using-pillion/references/tools.md'];

const HINTS = { readOnlyHint: 'Changes nothing.', idempotentHint: 'Safe to repeat.' };

/** The declared tools, as Markdown. */
export async function toolReference() {
  const { catalogue } = await evaluateSource('src/mcp/catalogue.ts');
  const blocks = [
    '<!-- Made from src/mcp/tools by `npm run reference`. Edit the tools, not this file. -->',
    '# Tool reference',
    'Each tool as a client is told of it. An argument marked `?` is optional.',
    ...catalogue().tools.flatMap(({ listing }) => sectionOf(listing)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function sectionOf({ name, description, annotations, inputSchema }) {
  const [summary, ...details] = description.split('\n');
  const hints = Object.keys(HINTS).flatMap((hint) => (annotations[hint] ? HINTS[hint] : []));
  const rows = rowsOf(inputSchema, '').map((cells) => `| ${cells.join(' | ')} |`);
  return [
    `## \`${name}\``,
    [summary, ...hints].join(' '),
    details.map((line) => `- ${line}`).join('\n'),
    rows.length > 0 && ['| Argument | Type | Notes |', '| --- | --- | --- |', ...rows].join('\n'),
  ].filter(Boolean);
}

function rowsOf({ properties = {}, required = [] }, prefix) {
  return Object.entries(properties).flatMap(([name, schema]) => [
    [
      `\`${prefix}${name}${required.includes(name) ? '' : '?'}\``,
      typeOf(schema),
      (schema.description ?? '').replaceAll('|', '\\|').replaceAll('\n', ' '),
    ],
    ...rowsOf(schema, `${prefix}${name}.`),
    ...rowsOf(schema.items ?? {}, `${prefix}${name}[].`),
  ]);
}

function typeOf({ type, items, enum: choices }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  return items ? `list of ${typeOf(items)}` : type;
}
