const MAX_MESSAGE_BYTES = 8_000_000;
/** An address or a header is never emptied, since Chrome sends none as long as this. */
const MAX_STRING_BYTES = 2_500_000;
const SMALL_STRING_BYTES = 65_536;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/**
 * Empties the largest strings of a JSON message, without parsing it. Chrome puts a paused request's whole body in its
 * event, twice, so an upload would otherwise be too large for the caller's socket and end its connection.
 */
export function withoutLargeStrings(message: Buffer): Buffer {
  if (message.length <= MAX_MESSAGE_BYTES) return message;
  const kept: Buffer[] = [];
  let [from, emptied] = [0, 0];
  for (let start = message.indexOf(QUOTE); start >= 0; ) {
    const end = endOfString(message, start);
    const length = end - start - 1;
    if (length > (end - emptied > MAX_MESSAGE_BYTES ? SMALL_STRING_BYTES : MAX_STRING_BYTES)) {
      kept.push(message.subarray(from, start + 1));
      [from, emptied] = [end, emptied + length];
    }
    start = message.indexOf(QUOTE, end + 1);
  }
  return Buffer.concat([...kept, message.subarray(from)]);
}

function endOfString(message: Buffer, start: number): number {
  let at = start + 1;
  while (at < message.length && message[at] !== QUOTE) at += message[at] === BACKSLASH ? 2 : 1;
  return at;
}
