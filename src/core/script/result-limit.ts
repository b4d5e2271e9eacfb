/** The most JSON that a script or an expression may return. A larger result would hold up every lane's replies. */
export const MAX_RESULT_CHARACTERS = 32_000_000;

export const RESULT_TOO_LARGE = `the result is more than ${MAX_RESULT_CHARACTERS / 1e6} million characters of JSON`;
