import type { Paths } from '../../actors/paths.ts';
import { Keyring } from '../../actors/secrets/keyring.ts';
import { faultOf } from '../../core/fault.ts';
import { howToInstall, platform } from '../../platform/index.ts';
import { type Finding, ok, warning } from './finding.ts';

/** Only `pillion secret` needs one, so its lack is no failure. */
export async function checkKeyring(paths: Paths): Promise<Finding[]> {
  try {
    await new Keyring(paths, platform.findDesktop()).probe();
    return [ok('keyring', 'answers, so `pillion secret set` can store secrets')];
  } catch (error) {
    const mend = platform.usesDBus ? `${howToInstall('keyring')} and sign in to a desktop` : 'unlock it';
    return [warning('keyring', faultOf(error).what, `for secrets, ${mend}, or set PILLION_SECRET_<NAME> instead`)];
  }
}
