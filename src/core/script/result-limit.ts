/** The most JSON, in characters, that a script or an expression may return. All lanes share the path that it takes. */
export const MAX_RESULT_CHARACTERS = 32_000_000;

export const RESULT_TOO_LARGE = `the result is more than ${MAX_RESULT_CHARACTERS / 1e6} million characters of JSON`;
