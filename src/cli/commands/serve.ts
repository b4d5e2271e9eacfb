import fs from 'node:fs';
import path from 'node:path';
import { built, expandHome } from '../../actors/paths.ts';
import { faultOf, faultText } from '../../core/fault.ts';
import type { Catalogue } from '../../core/relay/catalogue.ts';
import { quote } from '../../core/text.ts';
import { type Flags, UsageError } from '../command.ts';
import { ownSettings } from '../own-settings.ts';
import { relay } from '../relay/relay.ts';
import { endpointOf, rulesOf, wordsOf } from '../serve-flags.ts';

export async function run(flags: Flags): Promise<never> {
  const coreOnly = wordsOf(flags, 'tools', ['core']).length > 0;
  const rules = rulesOf(flags);
  const endpoint = flags.http === undefined ? undefined : endpointOf(String(flags.http));
  if (endpoint && flags.files)
    throw new UsageError("--files cannot go with --http: a key's only files are its downloads");
  if (!endpoint && flags['trust-proxy']) throw new UsageError('--trust-proxy needs --http');

  // This throws for a variable that was not expanded, before any folder is made.
  ownSettings();

  const named = [flags.files ?? []].flat().map(String);
  // An empty name, as an unset variable leaves, would resolve to the working folder, even if that is a root.
  if (named.some((folder) => !folder.trim())) throw new UsageError('--files takes a folder, and was given nothing');
  const files = named.map((folder) => path.resolve(expandHome(folder)));
  const missing = files.find((folder) => !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  if (missing) throw new UsageError(`--files takes a folder, and ${quote(missing, 500)} is none`);

  const catalogue: Catalogue = JSON.parse(fs.readFileSync(built('catalogue.json'), 'utf8'));
  const tools = catalogue.tools.filter(
    ({ core, listing }) => (core || !coreOnly) && !rules.denied?.includes(listing.name),
  );
  if (endpoint) {
    const { host } = await import('../supervisor/hosted.ts');
    const hosting = host(endpoint, { catalogue: { ...catalogue, tools }, rules }, !!flags['trust-proxy']);
    // If the start fails half-way, the open port would keep the process alive, so it exits explicitly.
    process.exit(await hosting.catch(refuseToStart));
  }
  await relay({ ...catalogue, tools }, rules, files);
  // Exiting closes the connection to the supervisor, which then cancels this client's calls. Its lanes last until their TTL.
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(0);
}

function refuseToStart(error: unknown): number {
  console.error(faultText(faultOf(error)));
  return 1;
}
