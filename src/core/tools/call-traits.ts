/** What a call does. The guards, the lane and the worker read this, so none of them has to know any tool by name. */
export interface CallTraits {
  /** The part of the call that may change a page or a site, in words for a refusal, or false if the call only looks. */
  mutates: string | false;
  /** It runs an expression that the caller wrote. */
  evaluates?: boolean;
  /** The address that it opens, as the caller typed it. */
  opens?: string;
  /** It reloads or moves through the history, which can send a form again. */
  revisits?: boolean;
  /** The page's own tool that it calls, which can fill in or submit anything. */
  invokes?: { name: string; input: string };
  /** The names of the stored secrets that it types. */
  secrets?: string[];
  /** The key chords that it presses. */
  chords?: string[];
  /** It does nothing but answer a dialog, so it need not wait behind the call that the dialog has stopped. */
  answersDialog?: boolean;
  /** It may make a page send requests, so it stops at one that needs a yes, and does not run while one is held. */
  causesRequests?: boolean;
  /** It shows what Pillion or Chrome has kept, which may be from any origin, and asks the page nothing. */
  spansOrigins?: boolean;
  /** It consists of steps, and an approval covers only one of them. */
  hasSteps?: boolean;
  /** It may load another page, and fails if a guard refuses that page. */
  loadsPages?: boolean;
}

export const onlyLooks = (): CallTraits => ({ mutates: false });
export const readsLog = (): CallTraits => ({ mutates: false, spansOrigins: true });
