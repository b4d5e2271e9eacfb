/** A screenshot in a reply is scaled to at most this many pixels a side, and a step's x and y are in its pixels. */
export const INLINE_SIDE = 2000;

/** The size that a PNG or JPEG in base64 says it has. */
export function imageSize(base64: string): { width: number; height: number } {
  const start = Buffer.from(base64.slice(0, 65_536), 'base64');
  if (start[0] === 0x89) return { width: start.readUInt32BE(16), height: start.readUInt32BE(20) };
  let at = 2;
  // Each segment gives its own length, and the size is in the one that starts the frame.
  while (start[at + 1] !== 0xc0 && start[at + 1] !== 0xc2) at += 2 + start.readUInt16BE(at + 2);
  return { width: start.readUInt16BE(at + 7), height: start.readUInt16BE(at + 5) };
}
