import type { Answer, PosedQuestion, Question } from '../../../../core/viewer/question.ts';
import { siteOf } from '../../../../core/viewer/site.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';

export type Settle = (answer: Answer) => Promise<unknown> | undefined;

let lastId = 0;

/** What one tab is waiting to be told by the person. The newest question is the one that is asked. */
export class Questions {
  #open: { question: PosedQuestion; settle: Settle }[] = [];
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get newest(): PosedQuestion | undefined {
    return this.#open.at(-1)?.question;
  }

  /** Gives a function that withdraws the question. */
  pose(question: Question, url: string, settle: Settle): () => void {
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

  withdraw(which: (question: PosedQuestion) => boolean): void {
    this.#open = this.#open.filter(({ question }) => !which(question));
    this.#changed();
  }
}
