import { clip, quote } from '../../../../core/text.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import { redact, withoutPasswords } from '../../services/redaction/redact.ts';
import type { Tab } from '../../targets/tab.ts';
import type { CallScope } from '../call-scope.ts';
import { takeCopiedLines } from './copied.ts';
import type { Sent } from './sent-requests.ts';

const MAX_URL = 1000;
const MAX_NOTICES = 12;

interface Given {
  title?: string;
  early?: ReturnType<typeof prepareHead>;
  /** Rewrites each address, and Chrome's own title, which is the address if the page has none. */
  clean?(url: string): string;
}

interface Needs {
  popups?: Tab[];
  /** The caller will supply the title. */
  titled?: boolean;
}

/** Starts the head's requests early, to overlap other work. The answers are used only if the tab has not navigated. */
export function prepareHead({ services, page }: CallScope, { popups = [], titled = false }: Needs = {}) {
  const { tab } = page;
  const { url } = tab;
  const sensor = services.walls.of(tab);
  // Only the browser knows the address that it shows for its own pages, and for a blank one.
  const known = titled && popups.length === 0 && /^https?:/.test(url) && [{ tab: tab.id, url, title: '' }];
  const where = () => `${sensor.history.moves} ${tab.url} ${tab.navigating}`;
  const asked = where();
  const answers = Promise.all([
    known || services.tabs.describe([tab, ...popups]).catch(ignoreClosed),
    tab.session.ended || tab.navigating || page.tab.stoppedBy ? undefined : sensor.check(),
  ]);
  answers.catch(ignoreClosed);
  return { answers, isCurrent: () => where() === asked };
}

/** Writes a report's head: the tab, then the events that the lane has not yet been told of. */
export async function headOf(scope: CallScope, { title, early, clean = withoutPasswords }: Given = {}) {
  const { services, lane, page, taken } = scope;
  const { tab } = page;
  const popups = lane.takeNewPopups().filter((other) => other !== tab && !other.session.ended);
  const { answers } = early?.isCurrent() && popups.length === 0 ? early : prepareHead(scope, { popups });
  const [[infos = [], wall], downloads] = await Promise.all([answers, services.downloads.report(lane.id)]);
  const own = infos.find((info) => info.tab === tab.id);
  const closed = tab.session.ended || !own;
  const blocked = wall?.blocked && { ...wall.blocked, url: clip(clean(wall.blocked.url), MAX_URL) };
  const opened = infos.filter((info) => info !== own).slice(0, MAX_NOTICES);
  const asked = services.dialogs.take(lane.id);
  const notices = [...lane.takeNotices(), ...downloads.notices, ...asked.notices].slice(0, MAX_NOTICES);
  taken.opened.push(...opened.map((info) => `opened ${info.tab} ${quote(clean(info.url), 200)}`));
  taken.events.push(
    ...downloads.files.map((file) => `download ${quote(file, MAX_URL)}`),
    ...(await takeCopiedLines(scope)),
    ...asked.permissions,
    ...notices.map((notice) => `notice ${quote(notice, 300)}`),
    ...takePageEvents(scope),
  );
  return [
    `tab ${tab.id} ${quote(title ?? clean(own?.title ?? ''))} ${quote(clean(own?.url ?? ''), MAX_URL)}`,
    ...(closed ? ['closed'] : []),
    ...(blocked ? [`blocked ${JSON.stringify(blocked)}`] : []),
    ...(tab.dialog && !closed ? [`dialog ${tab.dialog.type} ${quote(tab.dialog.message, 1000)}`] : []),
    ...taken.opened,
    ...(page.tab.stoppedBy ? [`stopped -- ${page.tab.stoppedBy.what}; ${page.tab.stoppedBy.next}`] : []),
    ...taken.events,
  ];
}

/** The lines for what the page has sent, announced and thrown. */
function takePageEvents({ services, lane, page, secrets }: CallScope): string[] {
  const clean = (text: string) => redact(services.recorder.of(lane.id).maskWith(secrets)(text));
  // What a guard has stopped was never sent, and the guard has its own line for it.
  const wasRefused = ({ id, url, method, status }: Sent) =>
    !!lane.context?.refusalOf(url, method) || (!status && lane.requestGuard.isUnsent(id));
  return [...page.sent.take(clean, wasRefused), ...page.announcements.take(), ...page.errors.take(clean)];
}
