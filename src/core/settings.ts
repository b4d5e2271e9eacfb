import * as z from 'zod';
import { DISPLAY_KINDS } from './browser/facts.ts';
import { MAIN_BROWSER, type Source } from './browser/source.ts';
import { codedError, type Fault, fault } from './fault.ts';
import { parseJson } from './json-line.ts';
import { quote } from './text.ts';

export type Variables = Record<string, string | undefined>;

const oneOf = <const Choice extends string>(...choices: Choice[]) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(choices, `use ${choices.join(', ')}`));

export const whole = (least: number, most: number, unit: string) => {
  const rule = `use a whole number of ${unit} from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, rule).transform(Number).pipe(z.number().min(least, rule).max(most, rule));
};

const screenRule = 'use WIDTHxHEIGHT, such as 1280x800, each from 200 to 8192';
const side = z.number().min(200, screenRule).max(8192, screenRule);
const screen = z
  .string()
  .regex(/^\d+\s*[x×*]\s*\d+$/i, screenRule)
  .transform((text) => text.split(/\D+/).map(Number))
  .pipe(z.tuple([side, side]))
  .transform(([width, height]) => ({ width, height }));

const flagsRule = 'use a JSON array of flags, such as ["--lang=de"]';
const flags = z
  .string()
  .transform((text) => parseJson(z.unknown(), text))
  .pipe(z.array(z.string(flagsRule).startsWith('-', flagsRule), flagsRule));

const address = (rule: string, fits: (url: URL) => boolean = () => true) =>
  z
    .string()
    .refine((text) => /^https?:\/\//i.test(text) && URL.canParse(text) && fits(new URL(text)), rule)
    .transform((text) => new URL(text).href);

const publicUrl = address(
  'use an http or https address with no query or user name, such as https://home.example/pillion/',
  ({ href, username, password }) => !username && !password && !/[?#]/.test(href),
).transform((href) => href.replace(/\/*$/, '/'));

const borrowed = (rule: string) =>
  z
    .string()
    .refine((text) => /^attach$/i.test(text) || (/^(http|ws)s?:\/\//i.test(text) && URL.canParse(text)), rule)
    .transform((text) => (/^attach$/i.test(text) ? 'attach' : new URL(text).href) as Source);

const browserRule = 'use own, attach or a CDP address such as http://127.0.0.1:9222';
const browser = z.union([oneOf('own'), borrowed(browserRule)], browserRule);

const browsersRule = `use NAME=ADDRESS or NAME=attach, with commas between, each name once and none "${MAIN_BROWSER}"`;
const browsers = z
  .string()
  // A URL may contain commas too, so the list is split only before a `NAME=`.
  .transform((text) => text.replace(/[\s,]+$/, '').split(/\s*[,\n][\s,]*(?=[\w-]+\s*=)/))
  .transform((pairs) => pairs.map((pair) => /^([\w-]{1,40})\s*=\s*(\S+)$/.exec(pair)?.slice(1)))
  .pipe(z.array(z.tuple([z.string().toLowerCase(), borrowed(browsersRule)], browsersRule)))
  .refine((pairs) => new Set([MAIN_BROWSER, ...pairs.map(([name]) => name)]).size > pairs.length, browsersRule);

// Timers overflow at 2^31 ms.
const MAX_SECONDS = 2_000_000;

const schema = z.object({
  PILLION_CHROME: z.string().optional(),
  PILLION_CHROME_ARGS: flags.default([]),
  PILLION_DISPLAY: oneOf('auto', ...DISPLAY_KINDS).default('auto'),
  PILLION_SCREEN: screen.default({ width: 1280, height: 800 }),
  PILLION_PRESENTER: oneOf('local', 'web', 'none').optional(),
  PILLION_DEBUG: oneOf('pipe', 'port').default('pipe'),
  PILLION_BROWSER: browser.default('own'),
  PILLION_BROWSERS: browsers.default([]),
  PILLION_ATTACH_PROFILE: z.string().optional(),
  PILLION_HANDOFF_TIMEOUT: whole(1, MAX_SECONDS, 'seconds').default(300),
  PILLION_IDLE_STOP: whole(0, MAX_SECONDS, 'seconds').default(2700),
  PILLION_MAX_TABS: whole(1, 10_000, 'tabs').default(100),
  PILLION_MAX_LANES: whole(1, 10_000, 'lanes').default(50),
  PILLION_KEY_MB: whole(1, 1e9, 'megabytes').default(1000),
  PILLION_VIEWER: z.string().optional(),
  PILLION_VIEWER_PORT: whole(0, 65_535, 'the port').default(0),
  PILLION_PUBLIC_URL: publicUrl.optional(),
  PILLION_WEBMCP: z.stringbool('use 1 or 0').default(false),
  PILLION_WEBHOOK: address('use an http or https address, such as https://chat.example/hooks/abc').optional(),
});

export type Settings = z.infer<typeof schema>;

/** The supervisor's settings, from environment variables. */
export function parseSettings(variables: Variables): Settings {
  return parseVariables(schema, variables);
}

/** Parses environment variables with a schema. An empty variable counts as unset. */
export function parseVariables<Value extends object>(schema: z.ZodType<Value>, variables: Variables): Value {
  const given = givenIn(variables);
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const [name = '', rule = ''] = [String(error.issues[0]?.path[0]), error.issues[0]?.message];
  const value = given[name] ?? '';
  const what = isConfidential(name, value) ? `${name} cannot be used` : `${name} cannot be ${quote(value)}`;
  throw codedError('BAD_SETTING', what, rule);
}

/** The error for the first variable that a client sets to another value than the supervisor runs with. */
export function mismatch(running: Settings, variables: Variables): Fault | undefined {
  const wanted = parseSettings(variables);
  const given = givenIn(variables);
  const differs = (name: keyof Settings) => JSON.stringify(wanted[name]) !== JSON.stringify(running[name]);
  const name = schema.keyof().options.find((name) => name in given && differs(name));
  if (!name) return undefined;
  const show = (value: unknown, instead: string) => (isConfidential(name, value) ? instead : JSON.stringify(value));
  const what = `this client sets ${name} to ${show(wanted[name], 'one address')}, but Pillion is running with ${show(running[name], 'another') ?? 'it unset'}`;
  return fault('CONFIG_MISMATCH', what, 'unset it, run `pillion stop` and call again, or use another PILLION_STATE');
}

/** Every browser by its name, the main one first. */
export function sourcesOf({ PILLION_BROWSER, PILLION_BROWSERS }: Settings): Map<string, Source> {
  return new Map([[MAIN_BROWSER, PILLION_BROWSER], ...PILLION_BROWSERS]);
}

/** Picks the variables that the settings are parsed from. */
export function settingVariables(variables: Variables): Record<string, string> {
  return Object.fromEntries(
    schema.keyof().options.flatMap((name) => (variables[name] ? [[name, variables[name]]] : [])),
  );
}

/** A webhook's or a browser's URL may contain a password, so messages do not quote it. */
function isConfidential(name: string, value: unknown): boolean {
  return /^PILLION_(WEBHOOK|BROWSERS?)$/.test(name) && /[/@?]/.test(String(value));
}

function givenIn(variables: Variables): Variables {
  const trimmed = Object.entries(variables).map(([name, value]) => [name, value?.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
