import fs from 'node:fs';
import path from 'node:path';
import { built, expandHome } from '../../actors/paths.ts';
import type { Catalogue } from '../../core/catalogue.ts';
import { quote } from '../../core/text.ts';
import { relay } from '../relay/relay.ts';
import { type Flags, UsageError } from '../verbs.ts';

const OPTIONAL_TOOLS = ['script', 'evaluate'];

export async function run(flags: Flags): Promise<never> {
  const coreOnly = words(flags, 'tools', ['core']).length > 0;
  const [allowed, denied] = [words(flags, 'allow', OPTIONAL_TOOLS), words(flags, 'deny', OPTIONAL_TOOLS)];
  const both = allowed.find((name) => denied.includes(name));
  if (both) throw new UsageError(`${both} is in both --allow and --deny`);

  const files = [flags.files ?? []].flat().map((folder) => path.resolve(expandHome(String(folder))));
  const missing = files.find((folder) => !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  if (missing) throw new UsageError(`--files takes a folder, and ${quote(missing, 500)} is none`);

  const catalogue: Catalogue = JSON.parse(fs.readFileSync(built('catalogue.json'), 'utf8'));
  const tools = catalogue.tools.filter(({ core, listing }) => (core || !coreOnly) && !denied.includes(listing.name));
  await relay({ ...catalogue, tools }, denied, files);
  // Exiting hangs up on the supervisor, which cancels this client's calls and leaves its lanes to their TTL.
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(0);
}

/** A flag's values, whether it was repeated or given a list. */
function words(flags: Flags, flag: string, known: string[]): string[] {
  const given = [flags[flag] ?? []]
    .flat()
    .join()
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const unknown = given.find((word) => !known.includes(word));
  if (unknown) throw new UsageError(`--${flag} takes ${known.join(' or ')}, not ${quote(unknown)}`);
  return given;
}
