import type { Protocol } from 'devtools-protocol';
import { clip } from '../../../../core/text.ts';
import { MAX_TEXT } from '../../../../core/viewer/updates.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Questions } from './questions.ts';

type Opening = Pick<Protocol.Page.JavascriptDialogOpeningEvent, 'url' | 'message' | 'defaultPrompt'>;

const MAX_MESSAGE = 2000;
const KINDS = ['alert', 'confirm', 'prompt', 'beforeunload'] as const;

/** Puts the tab's alerts, confirms and prompts to the person, one that is open already included. */
export function askDialogs(tab: Tab, questions: Questions, signal: AbortSignal): void {
  const { session } = tab;
  let withdraw: (() => void) | undefined;
  const opened = ({ type, url, message, defaultPrompt = '' }: Opening & { type: string }) => {
    const kind = KINDS.find((kind) => kind === type) ?? 'confirm';
    const question = { kind, message: clip(message, MAX_MESSAGE), offer: defaultPrompt.slice(0, MAX_TEXT) };
    withdraw = questions.pose(question, url, (answer) =>
      session.send('Page.handleJavaScriptDialog', { accept: !!answer, promptText: answer?.[0] }),
    );
  };
  const closed = () => withdraw?.();
  session.on('Page.javascriptDialogOpening', opened).on('Page.javascriptDialogClosed', closed);
  signal.addEventListener('abort', () =>
    session.off('Page.javascriptDialogOpening', opened).off('Page.javascriptDialogClosed', closed),
  );
  const url = tab.frames.get(tab.targetId)?.url ?? '';
  if (tab.dialog) opened({ ...tab.dialog, url, defaultPrompt: tab.promptOffer });
}
