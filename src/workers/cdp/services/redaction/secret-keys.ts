/** Anywhere in a name, once its separators are gone. */
const PARTS =
  /passw(or)?d|passphrase|passcode|secret(?!ar)|token(?!s(?!tr|ecret)|type|count|iz)|credential|(api|access|private|auth|signing|subscription)key|authori[sz]ation|authentication$|cookie|sess(ion)?id|signature|[cx]srf|jwt|bearer|samlre(sponse|quest)|assertion|codeverifier|c(ard|c)num|(auth|access|security|verification|onetime|mfa|2fa|recovery|backup)code/;
/** Only as a word of their own: `pass` is not in `passenger`. */
const WORDS = /(^| )(pass|pwd?|auth|t?otp|pin|cv[vc]|ssn|sid|sig|session)( ?\d*$| (key|value|hash|confirm)$)/;
/** Secrets in a query or a form, and in JSON mostly an error's code or an item's key. */
const IN_A_QUERY = /^(key|code|ticket)$/;

/** Whether a header, parameter or property of this name is likely to hold a credential. */
export function isSecretKey(name: string, inQuery = false): boolean {
  const words = name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
  if (words.startsWith('access control ')) return false;
  return PARTS.test(words.replaceAll(' ', '')) || WORDS.test(words) || (inQuery && IN_A_QUERY.test(words));
}
