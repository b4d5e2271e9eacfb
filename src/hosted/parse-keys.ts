import fs from 'node:fs';
import { codedError } from '../core/fault.ts';

const MIN_LENGTH = 32;
const MAKE_ONE = 'make each with `openssl rand -hex 32`, and put commas between them';
const PLACEHOLDER = /replace|change.?me|your.?(api.?)?key|^<.*>$/i;
const UNEXPANDED = /\$\{\w[^}]*\}|^\$?\{\{|^\$[({]|^`|^\$(env:)?\w+$|^%\w+%$/;
const NAMED = /^[a-z_][\w.@-]*[=:]([\w+/-]{32,}=*)?$/i;
const BASE64 = /^(?=.*[A-Z])(?=.*[a-z])([A-Za-z\d+/]{4})+([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/**
 * The keys in a variable. Text that only stands for a key, and that others could guess, is refused. An error names a
 * key only by its position, since the error goes to a log.
 */
export function parseKeys(name: string, text: string): string[] {
  // An env file keeps quotes as they were typed, and a mounted secret has a key on each line.
  const split = (part: string) => part.split(/[\s,;"']+/).filter(Boolean);
  const commented = text.split('\n').findIndex((line) => /^\s*;/.test(line) || split(line).some(startsComment));
  if (commented >= 0) {
    const what = `line ${commented + 1} of ${name} has a comment, or is commented out`;
    throw codedError('BAD_SETTING', what, 'delete the comment; to revoke a key, delete the key');
  }
  const keys = split(text);
  for (const [index, key] of keys.entries()) {
    const [problem, next = MAKE_ONE] = problemWith(key, name) ?? [];
    if (problem) throw codedError('BAD_SETTING', `key ${index + 1} in ${name} ${problem}`, next);
  }
  return keys;
}

export function noKeys(): never {
  throw codedError('BAD_SETTING', 'PILLION_API_KEYS is not set, and --http serves nobody without a key', MAKE_ONE);
}

function startsComment(word: string): boolean {
  return /^(#|\/\*)/.test(word) || (word.startsWith('//') && !BASE64.test(word));
}

function problemWith(key: string, name: string): [problem: string, next?: string] | undefined {
  if (UNEXPANDED.test(key))
    return ['is a variable that nothing has expanded', 'write out the key, or start the server from a shell'];
  if (isPath(key)) return ["is a file's path", `give the file's content, as in ${name}=$(cat FILE)`];
  if (PLACEHOLDER.test(key)) return ["is a sample's placeholder"];
  if (/^[[{]/.test(key)) return ['starts with a bracket', 'list the keys with commas between, and no brackets'];
  if (NAMED.test(key) && !BASE64.test(key) && !/^\w{32,}=$/.test(key))
    return ['starts with a name', 'list only the keys, with commas between'];
  if (key.length < MIN_LENGTH) return [`has ${key.length} characters, and needs ${MIN_LENGTH}`];
  return /[^!-~]/.test(key) ? ['has a character outside ASCII, which a header cannot carry'] : undefined;
}

/** A key in base64 can have slashes too, but it has no dot, dash or underscore, and is not nearly all small letters. */
function isPath(key: string): boolean {
  if (/^(\.{1,2}|~|[a-z]:|file:|\$\w+|%\w+%)[\\/]|\.(txt|json|env|keys?)$/i.test(key) || fs.existsSync(key))
    return true;
  if (!/^@?[\w.\\/-]+$/.test(key) || !/[\\/]/.test(key)) return false;
  const letters = key.replaceAll('/', '');
  return /[._\\-]/.test(key) || letters.replace(/[^a-z]/g, '').length > 0.75 * letters.length;
}
