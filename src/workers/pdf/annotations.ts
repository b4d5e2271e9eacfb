/** The part of an annotation's data that is used here. pdf.js declares no type for it. */
export interface Annotation {
  subtype: string;
  annotationFlags: number;
  contentsObj?: { str: string };
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  /** The value that the field has when this radio button is the chosen one. */
  buttonValue?: string;
  pushButton?: boolean;
  password?: boolean;
}

/** The flags Hidden and NoView. */
const NOT_SHOWN = 0b100010;

/** A line for each of a page's form fields and comments, which are not part of its text. */
export function annotationLines(annotations: Annotation[]): string[] {
  return annotations.flatMap((annotation) => {
    const { subtype, annotationFlags, contentsObj, alternativeText, fieldName = '' } = annotation;
    // A popup repeats its parent's comment, and a link's contents only describe it.
    if (annotationFlags & NOT_SHOWN || subtype === 'Popup' || subtype === 'Link') return [];
    if (subtype !== 'Widget') return contentsObj?.str ? `[comment: ${contentsObj.str}]` : [];
    const value = shownValue(annotation);
    return value === undefined ? [] : `${alternativeText || fieldName} [${value}]`;
  });
}

function shownValue(field: Annotation): string | undefined {
  const { fieldValue, options = [], buttonValue } = field;
  if (field.pushButton) return undefined;
  if (field.checkBox) return fieldValue && fieldValue !== 'Off' ? 'x' : ' ';
  if (field.radioButton) return fieldValue === buttonValue ? buttonValue : undefined;
  if (field.password) return fieldValue ? 'password: filled' : 'password';
  const shown = (value: string) => options.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(shown).join(', ') || 'empty';
}
