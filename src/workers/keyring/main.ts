import { json } from 'node:stream/consumers';
import { messageOf } from '../../core/fault.ts';
import type { KeyringAnswer, KeyringRequest } from '../../core/secrets/keyring-request.ts';

// Makes one request of the system's keyring, from stdin to stdout. It is a separate process because it needs the
// desktop's environment variables, and blocks for as long as a prompt to unlock the keyring stays open.

const answer = await perform((await json(process.stdin)) as KeyringRequest).catch((error) => ({
  error: messageOf(error),
}));
process.stdout.write(JSON.stringify(answer));

async function perform(request: KeyringRequest): Promise<KeyringAnswer> {
  const { Entry } = await import('@napi-rs/keyring');
  // By default the library falls back on the kernel's keyring, which is emptied at the next boot.
  const entry = (account: string) => new Entry('pillion', account, { linux: { store: 'secret-service' } });
  if (request.do === 'get') return { texts: request.accounts.map((account) => entry(account).getPassword()) };
  if (request.do === 'set') entry(request.account).setPassword(request.text);
  else entry(request.account).deleteCredential();
  return { texts: [] };
}
