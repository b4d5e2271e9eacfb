import { capabilitiesOf } from '../browser/capabilities.ts';
import { describeSource, type Source } from '../browser/source.ts';
import { type Fault, fault } from '../fault.ts';
import { holdsRequests } from './confirmation.ts';
import { sealedReads } from './network-policy.ts';
import type { Rules } from './rules.ts';

/** Why these rules cannot be enforced in a browser, if they cannot. */
export function whyUnenforceable(
  { fence, confirm = [] }: Rules,
  source: Source,
  chromeFlags: string[] = [],
): Fault | undefined {
  const refusal = (what: string) =>
    fault('REFUSED', what, "use Pillion's own browser, or ask the person to change the flags");
  const name = describeSource(source);
  const { launched, local } = capabilitiesOf(source);
  if (launched) {
    if (!fence || !chromeFlags.some((flag) => /^--proxy-(server|pac-url)=/.test(flag))) return undefined;
    const what =
      'a lane with limited origins or addresses, or under --confirm write, would go round the proxy in PILLION_CHROME_ARGS';
    return fault('REFUSED', what, 'ask the person to drop either that proxy or the guard');
  }
  if (fence && !local)
    return refusal(`${name} cannot reach the proxy on this machine that limits origins and addresses`);
  // Chrome can intercept the requests of popups and workers only by intercepting those of every tab.
  const holding = holdsRequests(confirm)
    ? '--confirm submit, write or new-origin'
    : fence && sealedReads(fence)[0] && 'an https origin that may only be read';
  return holding ? refusal(`${holding} would make Pillion hold the requests of other tabs in ${name}`) : undefined;
}
