// Compares numbers as people write them. The work is done on text, because a card number has more digits than a float.

/** A sign and digits with separators, with perhaps a currency symbol or a percent sign beside them. */
const AMOUNT = /^(\p{Sc} ?)?(?<sign>[\p{Pd}\u2212] ?)?(\p{Sc} ?)?(?<digits>[\d.,]([\d.,'’ ]*\d)?\.?) ?[\p{Sc}%]?$/u;
/** Digits that are not grouped, or that are grouped in threes, or in twos and a three as in India. */
const WHOLE = /^(\d*|[1-9]\d{0,2}([.,'’ ])(\d{2,3}\2)*\d{3})$/;

/** Whether two texts can mean the same number. `undefined` if either is not written as a number. */
export function isSameAmount(a: string, b: string): boolean | undefined {
  const [first, second] = [readingsOf(a), readingsOf(b)];
  return first.length > 0 && second.length > 0 ? first.some((reading) => second.includes(reading)) : undefined;
}

/** Whether a text can mean the `value` of a number field, in which a point is always a decimal point. */
export function isNumberOf(text: string, value: string): boolean {
  const [, sign = '', whole = '', fraction = ''] = /^(-?)(\d*)\.?(\d*)$/.exec(value) ?? [];
  if (whole + fraction === '' || /\de/i.test(text)) return value !== '' && Number(text) === Number(value);
  return readingsOf(text.replace(/^\s*\+/, '')).includes(canonical(sign, whole, fraction));
}

/** The numbers that a text can mean: "1.234" is a thousand and more in one country, and less than two in another. */
function readingsOf(text: string): string[] {
  const { sign = '', digits = '' } = AMOUNT.exec(text.normalize('NFKC').trim())?.groups ?? {};
  if (!/\d/.test(digits)) return [];
  const [, whole = '', point = '', fraction = ''] = /^(.*)([.,])(\d*)$/.exec(digits) ?? [];
  return [
    ...(WHOLE.test(digits) ? [canonical(sign, digits, '')] : []),
    ...(point && WHOLE.test(whole) && !whole.includes(point) ? [canonical(sign, whole, fraction)] : []),
  ];
}

function canonical(sign: string, whole: string, fraction: string): string {
  const number = `${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
  return sign && number !== '.' ? `-${number}` : number;
}
