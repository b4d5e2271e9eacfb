import { quote } from '../../../../core/text.ts';
import type { Watch } from './watch.ts';

export const UNSETTLED = 'unsettled';

/** How the tab's document came: its HTTP status, or the network's error if Chrome shows its own page for want of one. */
export function arrivalOf({ job, activity }: Watch): { url: string; status?: number; error?: string } {
  const { frames, targetId, walls } = job.page.tab;
  const { url, response, failed } = walls.journey.visit(frames.get(targetId)?.url ?? '');
  if (response && (!failed || response.status >= 400)) return { url, status: response.status };
  return { url, error: failed ? (activity.latest.error ?? 'no answer') : undefined };
}

/** The head's lines for a new document that is not the page that was asked for. */
export function arrivalNotes(watch: Watch): string[] {
  const { status = 0, error } = arrivalOf(watch);
  return error ? [`unreachable ${quote(error)}`] : status >= 400 ? [`status ${status}`] : [];
}
