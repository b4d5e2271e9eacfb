import type { Dispose } from '../../../../core/emitter.ts';
import { clip } from '../../../../core/text.ts';
import { MAX_TEXT } from '../../../../core/viewer/limits.ts';
import type { Answer, OpenQuestion, Question } from '../../../../core/viewer/question.ts';
import { siteOf } from '../../../../core/viewer/site.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';

export type Settle = (answer: Answer) => Promise<unknown> | undefined;

const MAX_MESSAGE = 2000;
const KINDS = ['alert', 'confirm', 'prompt', 'beforeunload'] as const;

let lastId = 0;

/** The dialogs, pickers and sign-ins of one tab that await the person's answer. The viewer shows the newest. */
export class Questions {
  #open: { question: OpenQuestion; settle: Settle }[] = [];
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get newest(): OpenQuestion | undefined {
    return this.#open.at(-1)?.question;
  }

  /** Gives a function that withdraws the question. */
  ask(question: Question, url: string, settle: Settle): () => void {
    const id = ++lastId;
    this.#open.push({ question: { ...question, id, site: siteOf(url) }, settle });
    this.#changed();
    return () => this.withdraw((other) => other.id === id);
  }

  answer(id: number, answer: Answer): void {
    const open = this.#open.find(({ question }) => question.id === id);
    this.withdraw((other) => other.id === id);
    open?.settle(answer)?.catch(ignoreInterrupted);
  }

  withdraw(which: (question: OpenQuestion) => boolean): void {
    this.#open = this.#open.filter(({ question }) => !which(question));
    this.#changed();
  }
}

/** Puts the tab's alerts, confirms and prompts to the person, including one that is open already. */
export function askDialogs(tab: Tab, questions: Questions): Dispose[] {
  let withdraw: Dispose | undefined;
  const ask = ({
    type,
    url,
    message,
    defaultPrompt = '',
  }: {
    type: string;
    url: string;
    message: string;
    defaultPrompt?: string;
  }) => {
    const kind = KINDS.find((kind) => kind === type) ?? 'confirm';
    const question = { kind, message: clip(message, MAX_MESSAGE), defaultValue: defaultPrompt.slice(0, MAX_TEXT) };
    withdraw = questions.ask(question, url, (answer) => tab.answerDialog(!!answer, answer?.[0]));
  };
  if (tab.dialog) ask({ ...tab.dialog, url: tab.url, defaultPrompt: tab.defaultPrompt });
  return [tab.events.on('dialogOpened', ask), tab.events.on('dialogClosed', () => withdraw?.())];
}
