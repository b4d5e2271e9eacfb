import { faultOf, logError } from '../../../core/fault.ts';

/** How Chrome says that a command's tab, frame, window, document or paused request no longer exists. */
const TARGET_CLOSED =
  /target closed|navigated or closed|target crashed|no (target|session|frame) (with|for) given id|(session|frame) with (the )?given id (was )?not found|window not found|no web contents|not attached to an active page|cannot find (context|default execution context)|context (was destroyed|with given id not found)|could not find object with given id|promise was collected|invalid interceptionid|fetch domain is not enabled/i;

/** Chrome's refusal of a command. */
export class CdpError extends Error {}

/** The command's tab, frame or document closed, crashed or was replaced before Chrome could answer. */
export class TargetClosedError extends CdpError {}

export function errorOfRefusal(method: string, refusal: string): CdpError {
  return new (TARGET_CLOSED.test(refusal) ? TargetClosedError : CdpError)(`${method}: ${refusal}`);
}

/**
 * A `catch` handler for work that the caller can do without. A target may close at any moment, so that is no failure.
 * Anything else is logged.
 */
export function ignoreClosed(error: unknown): undefined {
  if (error instanceof TargetClosedError) return undefined;
  // The log gets only the start of Chrome's message, because the rest may quote a page.
  if (error instanceof CdpError)
    console.error(`unexpected ${error.message.match(/^[\w.]+: [\w ]{0,60}/) ?? 'refusal'}`);
  else logError(error);
  return undefined;
}

/** Like `ignoreClosed`, for work in a page, which a dialog, a crash or the end of the call may also cut short. */
export function ignoreInterrupted(error: unknown): undefined {
  return ['DIALOG_OPEN', 'TAB_CRASHED', 'CANCELLED'].includes(faultOf(error).code) ? undefined : ignoreClosed(error);
}

/** A `catch` handler for a command that Chrome is expected to refuse at times. Any other failure is thrown again. */
export function ignoreRefused(error: unknown): undefined {
  if (!(error instanceof CdpError)) throw error;
  return undefined;
}

/** Like `ignoreInterrupted`, for a question about an element that the page may have replaced. */
export function ignoreStale(error: unknown): undefined {
  return faultOf(error).code === 'STALE_REF' ? undefined : ignoreInterrupted(error);
}
