import { codedError } from './fault.ts';
import { quote } from './text.ts';

// A client's settings file and an env file pass through no shell, so variables and quotes arrive as they were typed.

/** `${NAME}`, `$(command)`, `{{name}}`, `$env:NAME`, `$NAME` and `%NAME%`. The last never matches a URL's escapes. */
const REFERENCE =
  /\$\{[^}]+\}|\$\([^)]+\)|\{\{.+?\}\}|\$env:\w+|^\$\w+|\$[A-Z][A-Z\d_]+\b|%[A-Za-z_][\w()]*%(?=$|[/\\"'])/;
/** A password may hold any of those signs, so in a secret only a value that is nothing else counts. */
const ONLY_A_REFERENCE = /^["']?(\$\{[A-Za-z_][^}]*\}|\$\([a-z][^)]*\)|\$?\{\{.+\}\})["']?$/;
const PATHS = /^PILLION_(STATE|CHROME|VIEWER|ATTACH_PROFILE)$/;
/** The keys have stricter checks of their own, whose errors quote nothing. */
const KEYS = /^PILLION_(RETIRED|API)_KEYS$/;

/** Throws if a variable's value was meant for a shell to expand, and would otherwise be taken as it stands. */
export function refuseUnexpanded(name: string, given = ''): void {
  if (KEYS.test(name)) return;
  const value = given.trim();
  const isSecret = name.startsWith('PILLION_SECRET_');
  const [reference] = (isSecret ? ONLY_A_REFERENCE : REFERENCE).exec(value) ?? [];
  const isPath = PATHS.test(name);
  if (reference) {
    // Anything but a path may hold a password.
    const what = `${name} holds ${isPath ? quote(reference) : 'a reference'}, a variable that nothing has expanded`;
    throw codedError('BAD_SETTING', what, `write out the value${isPath ? '; a path may start with ~' : ''}`);
  }
  if (!isPath) return;
  if (/^["'“”‘’`]/.test(value))
    throw codedError('BAD_SETTING', `${name} starts with a quote that no shell has removed`, 'leave out the quotes');
  if (/^~[^/\\]/.test(value)) {
    const what = `${name} starts with ~ and a name, which nothing has expanded`;
    throw codedError('BAD_SETTING', what, 'write ~/ for your home folder, or the whole path');
  }
}
