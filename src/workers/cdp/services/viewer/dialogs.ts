import type { Protocol } from 'devtools-protocol';
import type { Dispose } from '../../../../core/emitter.ts';
import { clip } from '../../../../core/text.ts';
import { MAX_TEXT } from '../../../../core/viewer/updates.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Questions } from './questions.ts';

type Opening = Pick<Protocol.Page.JavascriptDialogOpeningEvent, 'url' | 'message' | 'defaultPrompt'>;

const MAX_MESSAGE = 2000;
const KINDS = ['alert', 'confirm', 'prompt', 'beforeunload'] as const;

/** Puts the tab's alerts, confirms and prompts to the person, including one that is open already. */
export function askDialogs(tab: Tab, questions: Questions): Dispose[] {
  let withdraw: Dispose | undefined;
  const ask = ({ type, url, message, defaultPrompt = '' }: Opening & { type: string }) => {
    const kind = KINDS.find((kind) => kind === type) ?? 'confirm';
    const question = { kind, message: clip(message, MAX_MESSAGE), offer: defaultPrompt.slice(0, MAX_TEXT) };
    withdraw = questions.pose(question, url, (answer) => tab.answerDialog(!!answer, answer?.[0]));
  };
  if (tab.dialog) ask({ ...tab.dialog, url: tab.url, defaultPrompt: tab.defaultPrompt });
  return [tab.events.on('dialogOpened', ask), tab.events.on('dialogClosed', () => withdraw?.())];
}
