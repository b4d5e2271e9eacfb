import { types } from 'node:util';
import { MAX_RESULT_CHARACTERS, RESULT_TOO_LARGE } from '../../core/script/result-limit.ts';

export class TooLarge extends Error {}

/** A script's result as JSON. What `JSON.stringify` would silently empty or drop is an error that names its place. */
export function toJson(result: unknown): string {
  let minimumLength = 0;
  const json = JSON.stringify(result ?? null, function (this: Record<string, unknown>, key: string, value: unknown) {
    const original = this[key];
    const kind = describeNonData(original);
    if (kind) throw new TypeError(`${key ? `its property ${JSON.stringify(key)}` : 'it'} is ${kind}`);
    // The length is counted while serialising, since a small value can refer to one object any number of times.
    if (value !== undefined)
      minimumLength += (Array.isArray(this) ? 0 : key.length) + (typeof value === 'string' ? value.length : 1) + 1;
    if (minimumLength > MAX_RESULT_CHARACTERS) throw new TooLarge(RESULT_TOO_LARGE);
    return types.isNativeError(original) ? { name: original.name, message: original.message } : value;
  });
  if (json?.length > MAX_RESULT_CHARACTERS) throw new TooLarge(RESULT_TOO_LARGE);
  return json;
}

function describeNonData(value: unknown): string | undefined {
  if (['function', 'symbol', 'bigint'].includes(typeof value)) return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return undefined;
  if (types.isPromise(value)) return 'a promise (await it)';
  if (types.isMap(value) || types.isSet(value)) return 'a Map or Set (spread it into an array)';
  if (types.isRegExp(value)) return 'a RegExp';
  // Iterators, ArrayBuffers and the like have no enumerable properties, so JSON would show them as `{}`.
  const tag = Symbol.toStringTag in value && value[Symbol.toStringTag];
  if (tag && !('toJSON' in value) && Object.keys(value).length === 0 && !ArrayBuffer.isView(value))
    return `of type ${tag}, which JSON would leave empty`;
  const fromPlaywright = '_channel' in value || ('_frame' in value && '_selector' in value);
  return fromPlaywright && value.constructor !== Object
    ? `a Playwright ${value.constructor.name.replace(/^_|\d+$/g, '')}`
    : undefined;
}
