import * as z from 'zod';
import { MAX_FILES, MAX_NOTE, MAX_SIDE, MAX_TEXT } from './limits.ts';

/** Room for the longest text, with every character escaped. */
export const MAX_MESSAGE_BYTES = MAX_TEXT * 6 + 1000;

/** A coordinate, as a fraction of the picture's size. A drag may go outside the picture. */
const place = z.number().min(-10).max(10);
const distance = z.number().min(-100_000).max(100_000);
/** The bits of CDP: Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15);
const text = z.string().max(MAX_TEXT);
const side = z.int().min(50).max(MAX_SIDE);

const pageInput = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('pointer'),
    action: z.enum(['move', 'down', 'up']),
    x: place,
    y: place,
    button: z.enum(['none', 'left', 'middle', 'right', 'back', 'forward']),
    buttons: z.int().min(0).max(31),
    clicks: z.int().min(0).max(3),
    modifiers,
  }),
  z.object({ type: z.literal('wheel'), x: place, y: place, dx: distance, dy: distance, modifiers }),
  z.object({
    type: z.literal('key'),
    down: z.boolean(),
    key: z.string().min(1).max(32),
    code: z.string().max(32),
    keyCode: z.int().min(0).max(255),
    modifiers,
  }),
  z.object({
    type: z.literal('touch'),
    action: z.enum(['start', 'move', 'end', 'cancel']),
    /** The fingers that are down or, at an end, those that were lifted. */
    touches: z.array(z.object({ id: z.int().min(0).max(15), x: place, y: place })).max(10),
    time: z.number().min(0),
  }),
  /** A whole pinch: its middle, and how much it enlarges. */
  z.object({
    type: z.literal('pinch'),
    x: z.number().min(0).max(1),
    y: z.number().min(0).max(1),
    scale: z.number().min(0.1).max(10),
  }),
  z.object({ type: z.literal('text'), text: text.min(1) }),
  z.object({ type: z.literal('paste'), text: text.min(1) }),
  /** The text that an input method is still composing. */
  z.object({ type: z.literal('compose'), text }),
]);

/** Every message that a viewer may send. */
export const viewerMessage = z.discriminatedUnion('type', [
  pageInput,
  z.object({ type: z.literal('active') }),
  z.object({ type: z.literal('ping') }),
  /** The display has given no picture. */
  z.object({ type: z.literal('noPicture') }),
  z.object({ type: z.literal('painted') }),
  /** The person has copied something in one of Chrome's own fields. */
  z.object({ type: z.literal('copy') }),
  /** Asks for Chrome's whole window, for which other lanes then wait, or gives it up for a screencast. */
  z.object({ type: z.literal('wholeWindow'), on: z.boolean() }),
  /** A press of a button is on its way by VNC. */
  z.object({ type: z.literal('press') }),
  /** Asks for `keysDelivered`, once the page has had the keys so far. */
  z.object({ type: z.literal('awaitKeys') }),
  /** Asks for `focusFound`. `marked` says that the marker key is on its way by VNC. */
  z.object({ type: z.literal('findFocus'), marked: z.boolean() }),
  /** Asks for `pasteOffered`, to paste this text into one of Chrome's own fields. */
  z.object({ type: z.literal('offerPaste'), text }),
  z.object({ type: z.literal('pick'), tab: z.string().max(32) }),
  z.object({ type: z.literal('open') }),
  z.object({ type: z.literal('go'), address: text }),
  z.object({ type: z.literal('history'), by: z.int().min(-1).max(1) }),
  z
    .object({ type: z.literal('fit'), width: side, height: side, scale: z.number().min(1).max(3) })
    .refine(({ width, height, scale }) => Math.max(width, height) * scale <= MAX_SIDE),
  z.object({ type: z.literal('answer'), id: z.int(), values: z.array(text).max(2).optional() }),
  z.object({
    type: z.literal('files'),
    /** The ids that the server gave for the uploads. */
    ids: z.array(z.string().max(64)).min(1).max(MAX_FILES),
    at: z.object({ x: place, y: place }).optional(),
  }),
  z.object({ type: z.literal('away'), away: z.boolean() }),
  z.object({ type: z.literal('note'), note: z.string().max(MAX_NOTE), writing: z.boolean() }),
  z.object({
    type: z.literal('finish'),
    outcome: z.enum(['done', 'cancelled']),
    note: z.string().max(MAX_NOTE),
    request: z.string().max(64).optional(),
    always: z.boolean().optional(),
  }),
]);

export type PageInput = z.infer<typeof pageInput>;
export type KeyInput = Extract<PageInput, { type: 'key' }>;
export type ViewerMessage = z.infer<typeof viewerMessage>;
