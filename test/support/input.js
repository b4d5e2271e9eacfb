import { openPage, reuseTab } from './pages.js';
import { failure } from './pillion.js';

/** Defines `note(...words)` in a page. Each call adds a line to the top window's `notes`, even from a frame. */
export const NOTING = `<script>
  var notes = [];
  var onNote = () => {};
  var note = (...words) => window === top ? onNote(notes.push(words.join(' '))) : top.postMessage(words.join(' '), '*');
  addEventListener('message', ({ data }) => note(data));
</script>`;

/** Like `openPage`, for a page that records what happens to it by calling `note`. */
export async function openNoting(shared, html) {
  return withNotes(await openPage(shared, NOTING + html));
}

/** Like `reuseTab`, for such pages. The pointer stays where the last test left it. */
export function reuseNotingTab(shared) {
  const load = reuseTab(shared);
  return async (html) => withNotes(await load(NOTING + html));
}

function withNotes(page) {
  return {
    ...page,
    /** The notes so far. A frame's notes arrive by message, so give `atLeast` to wait for that many. */
    notes: (atLeast = 0) =>
      page.evaluate(`new Promise((resolve) => (onNote = () => notes.length >= ${atLeast} && resolve([...notes]))())`),
    /** Runs steps that must fail, and gives the first line of the error. */
    refusal: async (...steps) => (await failure(page.act(...steps))).line,
  };
}

export const click = (selector = 'button') => ({ do: 'click', selector });
export const fill = (selector, text) => ({ do: 'fill', selector, text });
export const press = (text, selector) => ({ do: 'press', text, selector });
export const select = (selector, ...values) => ({ do: 'select', selector, values });
export const upload = (selector, ...values) => ({ do: 'upload', selector, values });
