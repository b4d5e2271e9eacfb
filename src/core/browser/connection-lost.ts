import { fault } from '../fault.ts';

export const connectionLost = fault(
  'BROWSER_LOST',
  'the connection to Chrome was lost during the call, which may or may not have taken effect',
  'look at the page before you repeat it; Pillion mends itself, and says so if tabs were lost',
);

export const RECONNECTED =
  'Pillion has reconnected to Chrome: the tabs are as they were, but refs, routes, emulation and unfinished downloads are gone';
