import { isLocal, type Source } from './source.ts';

/** What Pillion can do with a browser. Code asks this, and never which kind of browser it has. */
export interface Capabilities {
  /** Pillion starts and stops the browser, on its own profile and display. */
  launched: boolean;
  /** The browser asks the person before it accepts a connection. */
  asksConsent: boolean;
  /** The browser is the person's everyday one, with its windows on their desktop. */
  onDesktop: boolean;
  /** The browser reaches this machine's files and loopback ports. */
  local: boolean;
  /** Pillion may attach to every page, hold any request and choose where any download goes, not only for its lanes. */
  controlsAllPages: boolean;
  /** Each tab gets its own window, because a popup in someone else's window would cover their work. */
  windowPerTab: boolean;
}

export function capabilitiesOf(source: Source): Capabilities {
  const own = source === 'own';
  return {
    launched: own,
    asksConsent: source === 'attach',
    onDesktop: source === 'attach',
    local: isLocal(source),
    controlsAllPages: own,
    windowPerTab: !own,
  };
}
