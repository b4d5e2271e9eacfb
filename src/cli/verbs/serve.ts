import fs from 'node:fs';
import path from 'node:path';
import { built, expandHome } from '../../actors/paths.ts';
import type { Catalogue } from '../../core/catalogue.ts';
import { quote } from '../../core/text.ts';
import { relay } from '../relay/relay.ts';
import { rulesOf, wordsOf } from '../rule-flags.ts';
import { type Flags, UsageError } from '../verbs.ts';

export async function run(flags: Flags): Promise<never> {
  const coreOnly = wordsOf(flags, 'tools', ['core']).length > 0;
  const rules = rulesOf(flags);

  const files = [flags.files ?? []].flat().map((folder) => path.resolve(expandHome(String(folder))));
  const missing = files.find((folder) => !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  if (missing) throw new UsageError(`--files takes a folder, and ${quote(missing, 500)} is none`);

  const catalogue: Catalogue = JSON.parse(fs.readFileSync(built('catalogue.json'), 'utf8'));
  const tools = catalogue.tools.filter(
    ({ core, listing }) => (core || !coreOnly) && !rules.denied?.includes(listing.name),
  );
  await relay({ ...catalogue, tools }, rules, files);
  // Exiting hangs up on the supervisor, which cancels this client's calls and leaves its lanes to their TTL.
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(0);
}
