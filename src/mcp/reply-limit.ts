/** The most characters in any reply. */
export const REPLY_LIMIT = 24_000;
