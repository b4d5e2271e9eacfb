/** All that the table is allowed to know about a tab. It never holds what was typed into a field. */
export interface Measurement extends PageMarks {
  url: string;
  /** Where the visit began, before any redirect by the server or by the page. */
  from: string;
  /** Missing if the document did not come over HTTP, or came before Pillion was watching. */
  response?: DocumentResponse;
  /** Chrome shows its own error page. */
  failed: boolean;
  /** The visible frames among those that the table asks about. */
  frames: VisibleFrame[];
}

export interface DocumentResponse {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
}

/** What the table of walls wants looked for in a page. */
export interface WantedMarks {
  ids: string[];
  /** The source of a regular expression for the titles and headings that may belong to a wall. */
  titles: string;
}

export interface PageMarks {
  title: string;
  /** The first `h1`. */
  heading: string;
  /** Those of the table's element ids that are visible. */
  ids: string[];
  /** The inline scripts and the text: read only under a title or heading that the table names. */
  source?: { scripts: string; text: string };
  /** Looked for only where a login is possible. */
  fields: Field[];
  /** There is something to read besides forms and menus. Looked for along with the fields. */
  readable: boolean;
}

export interface VisibleFrame {
  url: string;
  name?: string;
  /** The widget's response field is filled. */
  answered: boolean;
}

/** A visible field that takes text. */
export interface Field {
  type: string;
  autocomplete: string;
  /** Its name, id, label and placeholder. */
  names: string;
  /** The words of the form around it, buttons included. */
  form: string;
  /** How many password fields that form shows. */
  passwords: number;
}
