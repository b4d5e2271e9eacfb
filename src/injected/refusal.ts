import type { FaultCode } from '../core/fault.ts';

/** Fails a call into the page with a coded fault, thrown as JSON text so that the worker can parse it again. */
export function refuse(code: FaultCode, what: string, next: string): never {
  throw JSON.stringify({ code, what, next });
}

export function requireCss(selector: string): string {
  try {
    document.createDocumentFragment().querySelector(selector);
    return selector;
  } catch {
    return refuse('BAD_ARGUMENT', `selector: ${JSON.stringify(selector)} is not CSS`, 'correct it, or use a ref');
  }
}
