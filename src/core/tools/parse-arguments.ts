import * as z from 'zod';
import { codedError } from '../fault.ts';
import { quote } from '../text.ts';
import { coerceFields, type WantedValue } from './coerce.ts';
import type { Parsed, ToolDeclaration } from './define-page-tool.ts';

const MAX_PROBLEMS = 5;
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
};

/** Makes the function that checks a tool's arguments. It takes whatever has one meaning, though the schema is strict. */
export function argumentParser<Shape extends z.ZodRawShape>(
  tool: string,
  schema: z.ZodType<Parsed<Shape>>,
  { input, aliases, normalize, errorAt }: ToolDeclaration<Shape>,
): (given: Record<string, unknown>) => Parsed<Shape> {
  let wanted: WantedValue | undefined;
  return (given) => {
    wanted ??= z.toJSONSchema(schema, { io: 'input' });
    const coerced = coerceFields(given, wanted, aliases);
    // `normalize` may move a value to a field of another type.
    const args = normalize ? coerceFields(normalize(coerced), wanted) : coerced;
    const { success, data, error } = schema.safeParse(args, { reportInput: true, error: messageOf });
    if (success) return data;

    const problems = error.issues
      .slice(0, MAX_PROBLEMS)
      .map(({ path, input, message }) => ({ path, problem: input === undefined ? 'is required' : message }));
    const own = problems[0] && errorAt?.(problems[0].path, problems[0].problem, args);
    const what = problems.map(({ path, problem }) => (path.length > 0 ? `${path.join('.')}: ${problem}` : problem));
    const next = `correct it; ${tool} takes ${Object.keys(input).join(', ') || 'no arguments'}`;
    throw own ?? codedError('BAD_ARGUMENT', what.join('; '), next);
  };
}

/** Words zod's commonest complaints. `undefined` leaves its own words. */
function messageOf(issue: z.core.$ZodRawIssue): string | undefined {
  const given = typeof issue.input === 'string' ? `, not ${quote(issue.input, 60)}` : '';
  if (issue.code === 'invalid_type') return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${given}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}${given}`;
  if (issue.code !== 'unrecognized_keys') return undefined;
  const keys = issue.keys.slice(0, MAX_PROBLEMS).map((key) => quote(key, 60));
  return `unknown argument ${keys.join(', ')}`;
}
