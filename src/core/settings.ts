import { z } from 'zod';
import { type Fault, fault, PillionError } from './fault.ts';
import { parseJson } from './json-line.ts';
import { quote } from './text.ts';

export type Variables = Record<string, string | undefined>;

const oneOf = <const Choice extends string>(...choices: Choice[]) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(choices, `use ${choices.join(', ')}`));

const whole = (least: number, most: number, unit: string) => {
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

// Timers overflow at 2^31 ms.
const MAX_SECONDS = 2_000_000;

const schema = z.object({
  PILLION_CHROME: z.string().optional(),
  PILLION_CHROME_ARGS: flags.default([]),
  PILLION_DISPLAY: oneOf('auto', 'sway', 'xvnc', 'desktop', 'headless').default('auto'),
  PILLION_SCREEN: screen.default({ width: 1280, height: 800 }),
  PILLION_PRESENTER: oneOf('local', 'web', 'none').optional(),
  PILLION_DEBUG: oneOf('port', 'pipe').default('port'),
  PILLION_BROWSER: oneOf('own').default('own'),
  PILLION_HANDOFF_TIMEOUT: whole(1, MAX_SECONDS, 'seconds').default(300),
  PILLION_IDLE_STOP: whole(0, MAX_SECONDS, 'seconds').default(2700),
  PILLION_MAX_TABS: whole(1, 10_000, 'tabs').default(100),
  PILLION_MAX_LANES: whole(1, 10_000, 'lanes').default(50),
  PILLION_VIEWER: z.string().optional(),
  PILLION_VIEWER_PORT: whole(0, 65_535, 'the port').default(0),
  PILLION_PUBLIC_URL: publicUrl.optional(),
  PILLION_WEBHOOK: address('use an http or https address, such as https://chat.example/hooks/abc').optional(),
});

export type Settings = z.infer<typeof schema>;

/** The supervisor's settings, from environment variables. An empty variable counts as unset. */
export function parseSettings(variables: Variables): Settings {
  const given = givenIn(variables);
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  const [name = '', rule = ''] = [String(error.issues[0]?.path[0]), error.issues[0]?.message];
  throw new PillionError(fault('BAD_SETTING', `${name} cannot be ${quote(given[name] ?? '')}`, rule));
}

/** Names the first variable that a client sets to something other than what is running. */
export function mismatch(running: Settings, variables: Variables): Fault | undefined {
  const wanted = parseSettings(variables);
  const given = givenIn(variables);
  const differs = (name: keyof Settings) => JSON.stringify(wanted[name]) !== JSON.stringify(running[name]);
  const name = schema.keyof().options.find((name) => name in given && differs(name));
  if (!name) return undefined;
  // A webhook's address is its password.
  const say = (value: unknown, instead: string) =>
    name === 'PILLION_WEBHOOK' && value ? instead : JSON.stringify(value);
  const what = `this client sets ${name} to ${say(wanted[name], 'one address')}, but Pillion is running with ${say(running[name], 'another') ?? 'it unset'}`;
  return fault('CONFIG_MISMATCH', what, 'unset it, run `pillion stop` and call again, or use another PILLION_STATE');
}

/** The variables that the settings are made from, and no others. */
export function settingVariables(variables: Variables): Record<string, string> {
  return Object.fromEntries(
    schema.keyof().options.flatMap((name) => (variables[name] ? [[name, variables[name]]] : [])),
  );
}

function givenIn(variables: Variables): Variables {
  const trimmed = Object.entries(variables).map(([name, value]) => [name, value?.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
