import { alreadyGone, withTimeout } from '../../../core/with-timeout.ts';
import { Connection } from './connection.ts';

const ANSWER_MS = 3000;

/** A connection that Chrome has answered on. A frozen one still lets the system accept the socket. */
export async function reachChrome(endpoint: string, ms: number): Promise<Connection> {
  const answered = Connection.open(endpoint).then(async (connection) => {
    await connection.root.send('Browser.getVersion');
    return connection;
  });
  const connection = await withTimeout(ms, answered);
  if (!connection) throw new Error(`there was no answer within ${ms / 1000} s`);
  return connection;
}

export async function closeBrowser(endpoint: string): Promise<true> {
  const { root } = await reachChrome(endpoint, ANSWER_MS);
  await withTimeout(ANSWER_MS, root.send('Browser.close').catch(alreadyGone));
  return true;
}

export async function browserVersion(endpoint: string): Promise<string> {
  const { root } = await Connection.open(endpoint);
  return (await root.send('Browser.getVersion')).product;
}
