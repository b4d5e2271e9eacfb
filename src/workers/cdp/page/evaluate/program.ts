import { MAX_RESULT_CHARACTERS } from '../../../../core/script/result-limit.ts';
import { conclude } from './conclude.ts';

/** An expression that runs a caller's code, with an element if one is named, and gives a `Conclusion`. */
export function program(body: string, withoutEffects: boolean, element = 'void 0'): string {
  // Chrome counts any function that holds an `await` as having side effects.
  const value = withoutEffects ? `() => (${called})(run(), element)` : `await (${awaited})(run, ${called}, element)`;
  const kind = withoutEffects ? '' : 'async ';
  const runner = `${kind}(run, element) => (${conclude})(${value}, ${MAX_RESULT_CHARACTERS})`;
  return `(${runner})(${kind}() => {${body}\n}, ${element})`;
}

// These two run in the page from their text, as `conclude` does.

function called(value: unknown, element?: unknown): unknown {
  if (typeof value !== 'function') return value;
  return element ? value.call(element, element) : value();
}

async function awaited(run: () => unknown, call: typeof called, element?: unknown): Promise<() => unknown> {
  try {
    const result = await call(await run(), element);
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
