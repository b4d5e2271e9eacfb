/** All that is known about a tab when it is checked for walls. It never includes what was typed into a field. */
export interface Measurement extends PageMarks {
  url: string;
  /** The URL at which the navigation began, before any redirect by the server or by the page. */
  from: string;
  /** The response is missing if the document did not come over HTTP, or loaded before Pillion attached. */
  response?: DocumentResponse;
  /** Chrome shows its own error page. */
  failed: boolean;
  /** The visible frames whose URL or name matches a wall. */
  frames: VisibleFrame[];
  /** Measured only while a handoff watches the tab. */
  session?: SessionMarks;
}

/** What a page shows of whether someone is signed in to it. */
export interface SessionMarks {
  /** The page's text, if it is too short to count as something to read. */
  shortText: string;
  /** How a control for signing out was recognised, if the page has one. It may be in a closed menu. */
  signOut?: 'caption' | 'address';
  /** A visible link or button offers to sign in. */
  offersSignIn: boolean;
}

export interface DocumentResponse {
  status: number;
  /** Header names are in lower case. */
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
  /** The text of the first `h1`. */
  heading: string;
  /** The wanted element ids that are present and visible. */
  ids: string[];
  /** The inline scripts and the body's text. They are read only if the title or heading matches a wall's. */
  source?: { scripts: string; text: string };
  /** The visible fields. They are collected only if the page may be a sign-in. */
  fields: Field[];
  /** The page has text to read besides forms and menus. */
  readable: boolean;
  /** The page has no more than a title and a line of small print besides those. */
  bare: boolean;
}

export interface VisibleFrame {
  url: string;
  name?: string;
  /** The captcha has been solved: its response field is filled. */
  answered: boolean;
}

/** A visible field that takes text. */
export interface Field {
  type: string;
  autocomplete: string;
  /** The field's name, id, label and placeholder, joined by spaces. */
  names: string;
  /** The text of the form around the field, including its buttons. */
  form: string;
  /** How many password fields that form shows. */
  passwords: number;
}
