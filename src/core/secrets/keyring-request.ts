/** What the keyring's process is asked. An entry that does not exist is `null`. */
export type KeyringRequest =
  { do: 'get'; accounts: string[] } | { do: 'set'; account: string; text: string } | { do: 'delete'; account: string };

export type KeyringAnswer = { texts: (string | null)[] } | { error: string };
