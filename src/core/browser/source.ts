import { type Fault, fault } from '../fault.ts';
import { quote } from '../text.ts';

/** The name of the browser that PILLION_BROWSER describes. */
export const MAIN_BROWSER = 'default';

/** Where a browser comes from: Pillion launches it, the person has it open, or it listens at a CDP URL. */
export type Source = 'own' | 'attach' | `${string}://${string}`;

export function unknownBrowser(name: string, known: string[]): Fault {
  const next = `use one of ${known.join(', ')}; the person can add others to PILLION_BROWSERS`;
  return fault('BAD_ARGUMENT', `browser: there is none named ${quote(name, 60)}`, next);
}

/** Names a browser in a message. Only a URL's origin is shown, because the rest often contains a password. */
export function describeSource(source: Source): string {
  if (source === 'own') return 'Chrome';
  return source === 'attach' ? 'your Chrome' : `the browser at ${new URL(source).origin}`;
}

/** Whether the browser reaches this machine's files and loopback ports, as far as its address tells. */
export function isLocal(source: Source): boolean {
  return source === 'own' || source === 'attach' || /^(localhost|127[\d.]+|\[::1\])$/.test(new URL(source).hostname);
}
