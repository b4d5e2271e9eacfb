import type { Protocol } from 'devtools-protocol';
import type { Connection } from '../../connection/connection.ts';

/** Sets those of the cookies that Chrome accepts. One that it does not would make it refuse a whole batch. */
export async function offerCookies(
  { root }: Connection,
  cookies: Protocol.Network.CookieParam[],
  browserContextId: string | undefined,
): Promise<void> {
  const set = (batch: typeof cookies) => root.send('Storage.setCookies', { cookies: batch, browserContextId });
  if (cookies.length > 0) await set(cookies).catch(() => Promise.allSettled(cookies.map((one) => set([one]))));
}
