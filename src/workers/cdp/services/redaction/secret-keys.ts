/** These match anywhere in a name. */
const PARTS =
  /passw(or)?d|passphrase|passcode|secret(?!ar)|token(?!s(?!tr|ecret)|type|count|iz)|credential|(api|access|private|auth|signing|subscription)key|authori[sz]ation|authentication$|cookie|sess(ion)?id|signature|[cx]srf|jwt|bearer|samlre(sponse|quest)|assertion|codeverifier|c(ard|c)num|(auth|access|security|verification|onetime|mfa|2fa|recovery|backup)code/;
/** These match only as whole words, so `passenger` is no secret. */
const WORDS = /(^| )(pass|pwd?|auth|t?otp|pin|cv[vc]|ssn|sid|sig|session)( ?\d*$| (key|value|hash|confirm)$)/;
/** These are secret only in a query or form. In JSON they are mostly error codes and ids. */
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
