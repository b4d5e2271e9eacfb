import { quote } from '../../../../core/text.ts';
import type { StepEffects } from './step-effects.ts';

export const UNSETTLED = 'unsettled';

/** How the tab's document came: its HTTP status, or the network's error if Chrome shows its own page for want of one. */
export function arrivalOf({ scope, activity }: StepEffects): { url: string; status?: number; error?: string } {
  const { url, response, failed } = scope.services.walls.of(scope.page.tab).history.visit();
  if (response && (!failed || response.status >= 400)) return { url, status: response.status };
  return { url, error: failed ? (activity.latest.error ?? 'no answer') : undefined };
}

/** The head's lines for a new document that is an error page. */
export function arrivalNotes(effects: StepEffects): string[] {
  const { status = 0, error } = arrivalOf(effects);
  if (error) return [`unreachable ${quote(error)}`];
  return status >= 400 ? [`status ${status}`] : [];
}
