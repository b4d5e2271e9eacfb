/** The process that reads a PDF writes these to its stdout, one JSON line each. */
export type PdfMessage =
  | { type: 'opened'; pages: number }
  /** The pages come in order. A page that could not be read has no paragraphs, not even an empty list. */
  | { type: 'page'; paragraphs?: string[] }
  | { type: 'failed'; cause: PdfFailure };

export type PdfFailure = 'password' | 'damaged' | 'memory' | 'time';

/** The process's one argument, as JSON. The file comes on its stdin. */
export interface PdfRequest {
  firstPage: number;
  ms: number;
  megabytes: number;
}
