import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Session } from '../../connection/session.ts';

const MAX_KNOWN = 200;

/**
 * Recognises Playwright's calls into its isolated world in one session. They run none of a script's own code, so they
 * are spared the cost of being followed. A call that is not recognised is followed.
 */
export class UtilityWorld {
  readonly #contexts = new Set<unknown>();
  readonly #objects = new Set<unknown>();

  constructor(session: Session) {
    session.on('Runtime.executionContextCreated', ({ context: { id, auxData } }) => {
      if (auxData?.isDefault === false) dropOldest(this.#contexts.add(id), MAX_KNOWN);
      else this.#contexts.delete(id);
    });
  }

  has(params: object): boolean {
    const { contextId, objectId } = Object(params);
    return this.#contexts.has(contextId) || this.#objects.has(objectId);
  }

  /** Playwright evaluates a helper object in each world, and makes its later calls on that. */
  noteAnswer(params: object, answer: object): void {
    const objectId = 'contextId' in params && Object(answer).result?.objectId;
    if (objectId) dropOldest(this.#objects.add(objectId), MAX_KNOWN);
  }
}
