import { z } from 'zod';
import { MAX_NOTE, MAX_TEXT } from './viewer-news.ts';

/** Room for the longest text, with every character escaped. */
export const MAX_MESSAGE_BYTES = MAX_TEXT * 6 + 1000;

/** Places are fractions of the picture. A drag may leave it. */
const place = z.number().min(-10).max(10);
const distance = z.number().min(-100_000).max(100_000);
/** The bits of CDP: Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15);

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
  z.object({ type: z.literal('text'), text: z.string().min(1).max(MAX_TEXT) }),
]);

/** Everything that a viewer may say. */
export const viewerMessage = z.discriminatedUnion('type', [
  pageInput,
  z.object({ type: z.literal('active') }),
  z.object({ type: z.literal('painted') }),
  z.object({ type: z.literal('pick'), tab: z.string().max(32) }),
  z.object({ type: z.literal('open') }),
  z.object({ type: z.literal('go'), address: z.string().max(MAX_TEXT) }),
  z.object({ type: z.literal('finish'), outcome: z.enum(['done', 'cancelled']), note: z.string().max(MAX_NOTE) }),
]);

export type PageInput = z.infer<typeof pageInput>;
export type KeyInput = Extract<PageInput, { type: 'key' }>;
export type ViewerMessage = z.infer<typeof viewerMessage>;
