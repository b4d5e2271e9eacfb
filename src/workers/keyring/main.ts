import { json } from 'node:stream/consumers';
import { messageOf } from '../../core/fault.ts';
import type { KeyringAnswer, KeyringRequest } from '../../core/secrets/keyring-request.ts';

// One request to the system's keyring, from stdin to stdout. It is a process of its own since it needs the desktop's
// variables, and blocks for as long as the person leaves a prompt to unlock unanswered.

const answer = await perform((await json(process.stdin)) as KeyringRequest).catch((error) => ({
  error: messageOf(error),
}));
process.stdout.write(JSON.stringify(answer));

async function perform(request: KeyringRequest): Promise<KeyringAnswer> {
  const { Entry } = await import('@napi-rs/keyring');
  // Left to choose, it falls back on the kernel's keyring, which forgets everything at the next boot.
  const entry = (account: string) => new Entry('pillion', account, { linux: { store: 'secret-service' } });
  if (request.do === 'get') return { texts: request.accounts.map((account) => entry(account).getPassword()) };
  if (request.do === 'set') entry(request.account).setPassword(request.text);
  else entry(request.account).deleteCredential();
  return { texts: [] };
}
