import type { Frame } from './frames.ts';

const asked = new WeakMap<Place, Promise<number>>();

type Place = Pick<Frame, 'id' | 'session'>;

/** The id of Pillion's context in a document. It shares the page's DOM, and the page cannot see it. */
export function isolatedWorldOf(frame: Place): Promise<number> {
  const known = asked.get(frame);
  if (known) return known;
  const made = frame.session
    .send('Page.createIsolatedWorld', { frameId: frame.id, worldName: 'pillion' })
    // An id may come to mean something else in the next process, so only those who ask meanwhile share this answer.
    .finally(() => asked.delete(frame))
    .then(({ executionContextId }) => executionContextId);
  asked.set(frame, made);
  return made;
}
