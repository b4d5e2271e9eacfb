import { MAX_RESULT_CHARACTERS } from '../../../../core/script/result-limit.ts';

export type Evaluation = { value?: unknown } | { thrown: string } | { notJson: string } | { tooLarge: true };

/** Builds an expression that runs a caller's code, with an element if one is named, and gives an `Evaluation`. */
export function program(body: string, withoutEffects: boolean, element = 'void 0'): string {
  // Chrome counts any function that holds an `await` as having side effects.
  const value = withoutEffects ? `() => (${called})(run(), element)` : `await (${awaited})(run, ${called}, element)`;
  const kind = withoutEffects ? '' : 'async ';
  const runner = `${kind}(run, element) => (${runAndCopy})(${value}, ${MAX_RESULT_CHARACTERS})`;
  return `(${runner})(${kind}() => {${body}\n}, ${element})`;
}

// The functions below are sent to the page as text, so they may use nothing outside themselves.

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

/**
 * Runs the code and makes a plain copy of its result for Chrome to serialise, because some pages replace
 * `JSON.stringify` or give arrays a `toJSON`.
 */
function runAndCopy(run: () => unknown, room: number): Evaluation {
  const describe = (error: unknown) => {
    const { name, message } = Object(error);
    if (typeof message === 'string') return `${name ?? 'Error'}: ${message}`;
    try {
      return typeof error === 'object' ? JSON.stringify(error) : String(error);
    } catch {
      return 'an object that is not JSON';
    }
  };

  // Chrome would count a change to an outer variable as a side effect.
  const left = { room };
  const open: unknown[] = [];
  const copy = (value: unknown, place: string): unknown => {
    const refuse = (kind: string) => {
      throw `${place ? `result${place}` : 'it'} is ${kind}`;
    };
    // A message that is too large for the socket would cost every lane its connection.
    left.room -= (typeof value === 'string' ? value.length : 1) + 1;
    if (left.room < 0) refuse('too large');
    if (typeof value === 'bigint') refuse('a BigInt');
    if (typeof value === 'function' || typeof value === 'symbol')
      return place ? undefined : refuse(`a ${typeof value}`);
    if (typeof value === 'number') return value - value === 0 ? value : null;
    if (typeof value !== 'object' || value === null) return value;
    const object = value as Record<string, unknown>;
    const kind = {}.toString.call(value).slice(8, -1);
    if (open.includes(value)) refuse('part of a cycle');
    if (open.length > 200) refuse('nested too deeply');
    if (kind !== 'Object' && typeof object.nodeType === 'number') refuse(`a DOM node (${kind})`);
    if (/^(Window|Promise|RegExp|ArrayBuffer|Blob|Response|(Weak)?(Map|Set))$/.test(kind)) refuse(`a ${kind}`);
    if (kind === 'Error' || kind === 'DOMException')
      return { name: String(object.name), message: String(object.message) };

    open[open.length] = value;
    let result: unknown;
    if (kind !== 'Object' && Symbol.iterator in value) {
      const list: unknown[] = [];
      for (const item of value as Iterable<unknown>) list[list.length] = copy(item, `${place}[${list.length}]`) ?? null;
      result = list;
    } else if (typeof object.toJSON === 'function') {
      result = copy(object.toJSON(), place);
    } else {
      const fields: Record<string, unknown> = Object.create(null);
      for (const key in object) {
        // The browser's own objects, such as a field's `validity`, keep their data in inherited getters.
        if (kind === 'Object' && !Object.hasOwn(object, key)) continue;
        left.room -= key.length;
        // Chrome counts `object[key]` in such a loop as a side effect.
        const field = copy(object[`${key}`], `${place}.${key}`);
        if (field !== undefined) fields[key] = field;
      }
      result = fields;
    }
    open.length--;
    return result;
  };

  let result: unknown;
  try {
    result = run();
  } catch (error) {
    return { thrown: describe(error) };
  }
  try {
    return { value: copy(result, '') };
  } catch (error) {
    return left.room < 0 ? { tooLarge: true } : { notJson: describe(error) };
  }
}
