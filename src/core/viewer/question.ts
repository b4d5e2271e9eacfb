export interface ListedOption {
  label: string;
  group?: string;
  disabled: boolean;
}

/** What Chrome would ask in a window of its own, and the viewer asks in its place. */
export type Question =
  | { kind: 'alert' | 'confirm' | 'prompt' | 'beforeunload'; message: string; defaultValue: string }
  | { kind: 'signIn'; realm: string; again: boolean }
  | { kind: 'options'; label: string; options: ListedOption[]; chosen: number }
  | { kind: 'value'; label: string; input: { type: string; value: string; min: string; max: string; step: string } }
  | { kind: 'files'; several: boolean; accept: string };

/** `site` is the origin that is asking, which may be a frame's. */
export type OpenQuestion = Question & { id: number; site: string };

/** A prompt's text, a name and a password, an option's number, a value, or files. `undefined` dismisses. */
export type Answer = string[] | undefined;
