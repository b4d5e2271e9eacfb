export type KeyringRequest =
  { do: 'get'; accounts: string[] } | { do: 'set'; account: string; text: string } | { do: 'delete'; account: string };

/** An entry that does not exist is `null`. */
export type KeyringAnswer = { texts: (string | null)[] } | { error: string };
