import { openPage, refOf } from './pages.js';
import { failure } from './pillion.js';

/** Gives a page `note(...)`, whose words gather in the top window's `notes`. */
export const NOTING = `<script>
  var notes = [];
  var note = (...words) => window === top ? notes.push(words.join(' ')) : top.postMessage(words.join(' '), '*');
  addEventListener('message', ({ data }) => notes.push(data));
</script>`;

/** A page with `note`, and short ways to act on it. */
export async function openNoting(shared, html) {
  const page = await openPage(shared, NOTING + html);
  return {
    ...page,
    ref: (role, name) => refOf(page.report, role, name),
    notes: () => page.evaluate('notes.slice()'),
    /** The first line of the failure that the steps must end in. */
    refusal: async (...steps) => (await failure(page.act(...steps))).line,
  };
}
