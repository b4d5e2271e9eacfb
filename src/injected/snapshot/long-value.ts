import { CONTINUED } from '../../core/page/line.ts';
import type { Visibility } from '../visibility.ts';
import { SnapshotNode } from './snapshot-node.ts';
import { MAX_VALUE } from './states.ts';

/** A piece ends at a line's end if it can, and otherwise at a word's. */
const PIECE = /.{1,1400}$|.{700,1400}\n|.{700,1400}\s|.{1,1400}/gsu;
/** A cut value ends in a count of what is cut, which takes some of its room. */
const COUNT_ROOM = 30;
const MAX_OVERLAP = 200;

/** The lines that hold what a field's `value` has no room for. They begin with the line of text in which it was cut. */
export function restOfValue(visibility: Visibility, value: string): SnapshotNode[] {
  if (value.length <= MAX_VALUE) return [];
  const cut = MAX_VALUE - COUNT_ROOM;
  const pieces = value.slice(Math.max(value.lastIndexOf('\n', cut) + 1, cut - MAX_OVERLAP)).match(PIECE) ?? [];
  return pieces.map((piece, index) => {
    // The part of a stored secret that a cut leaves is masked only beside an ellipsis.
    const text = `…${piece}${index < pieces.length - 1 ? '…' : ''}`;
    const line = new SnapshotNode(visibility.element, 'text', text, CONTINUED, visibility.inView);
    return line.set({ slot: ++visibility.runs });
  });
}
