export type FaultCode =
  | 'AMBIGUOUS'
  | 'BAD_ARGUMENT'
  | 'BAD_SETTING'
  | 'BROWSER_FAILED'
  | 'BROWSER_LOST'
  | 'CANCELLED'
  | 'CHROME_NOT_FOUND'
  | 'CONFIG_MISMATCH'
  | 'CONFIRMATION_PENDING'
  | 'COVERED'
  | 'DEADLINE'
  | 'DIALOG_OPEN'
  | 'DISABLED'
  | 'DISPLAY_FAILED'
  | 'DISPLAY_NOT_FOUND'
  | 'DOWNLOAD_FAILED'
  | 'EVALUATE_FAILED'
  | 'FILE_EXISTS'
  | 'HANDOFF_CANCELLED'
  | 'IN_USE'
  | 'INTERNAL'
  | 'KEYRING_FAILED'
  | 'LANE_LIMIT'
  | 'LANE_NOT_FOUND'
  | 'LOCKED'
  | 'NAVIGATION_FAILED'
  | 'NO_EFFECT'
  | 'NO_PRESENTER'
  | 'NOT_EDITABLE'
  | 'NOT_FOUND'
  | 'NOT_VISIBLE'
  | 'PAGE_TOO_LARGE'
  | 'PAGE_TOOL_FAILED'
  | 'PATH_NOT_ALLOWED'
  | 'PDF_UNREADABLE'
  | 'PERSON_HAS_CONTROL'
  | 'QUOTA_EXCEEDED'
  | 'REFUSED'
  | 'RESULT_TOO_LARGE'
  | 'SCRIPT_CRASHED'
  | 'SCRIPT_INVALID'
  | 'SCRIPT_RAISED'
  | 'SCRIPT_RETURN_NOT_JSON'
  | 'SCRIPT_TIMEOUT'
  | 'STALE_REF'
  | 'STATE_UNUSABLE'
  | 'SUPERVISOR_FAILED'
  | 'SUPERVISOR_RESTARTED'
  | 'TAB_CRASHED'
  | 'TAB_LIMIT'
  | 'TAB_NOT_FOUND'
  | 'TAB_UNRESPONSIVE'
  | 'VIEWER_FAILED'
  | 'WAIT_TIMEOUT';

/** A failure as a plain value, so that it can cross threads and sit in a machine's context. */
export interface Fault {
  code: FaultCode;
  what: string;
  next: string;
}

export class PillionError extends Error {
  readonly fault: Fault;

  constructor(fault: Fault, options?: ErrorOptions) {
    super(faultText(fault), options);
    this.fault = fault;
  }
}

export function fault(code: FaultCode, what: string, next: string): Fault {
  return { code, what, next };
}

export function codedError(code: FaultCode, what: string, next: string, options?: ErrorOptions): PillionError {
  return new PillionError({ code, what, next }, options);
}

export function faultText({ code, what, next }: Fault): string {
  return `[${code}] ${what} -- ${next}`;
}

/** Whatever was thrown, as a fault. What Pillion did not foresee keeps its message. */
export function faultOf(error: unknown): Fault {
  if (error instanceof PillionError) return error.fault;
  return fault('INTERNAL', messageOf(error), 'try again; if it happens again, run `pillion doctor`');
}

/** For a log: where an error came from, without its message, which may quote a page. */
export function traceOf(error: unknown): string {
  const { name = typeof error, stack = '', message = '' } = error instanceof Error ? error : {};
  return [name, ...(stack.replace(message, '').match(/^ +at .*/gm) ?? [])].join('\n');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A `catch` handler for work that nobody waits for. It writes the failure to the process's log. */
export function logError(error: unknown): undefined {
  console.error(`unexpected ${error instanceof PillionError ? `[${error.fault.code}] ` : ''}${traceOf(error)}`);
  return undefined;
}

/** A `catch` handler that accepts the failures with these codes, Node's or Pillion's, and throws any other again. */
export function ignoreCodes(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(error instanceof PillionError ? error.fault.code : Object(error).code)) throw error;
    return undefined;
  };
}

/** Logs a socket's error, unless it only says that the other end has gone or has broken the WebSocket protocol. */
export function logSocketError(error: Error & { code?: string }): void {
  if (!/^(WS_ERR_|ECONN|EPIPE|ETIMEDOUT|ENOENT)/.test(error.code ?? '')) logError(error);
}
