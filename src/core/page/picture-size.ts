/** A screenshot in a reply is scaled to at most this many pixels a side, and a step's x and y are in its pixels. */
export const INLINE_SIDE = 2000;
