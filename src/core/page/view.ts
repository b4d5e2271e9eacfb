/** What a person sees of one document besides its lines. Each `id` is that of a line. */
export interface View {
  width: number;
  height: number;
  /** The window's position, which has no `id`, and each scrolling pane's. */
  scrolls: ScrollPosition[];
  /** `pressed` means that the latest press of the pointer was on the focused element. */
  focus?: { id: number; pressed: boolean };
  selection?: string;
  /** Counts the presses of the pointer, so that each one's effects are told only once. */
  presses: number;
  /** What the latest press did to the boxes and classes around it. */
  restyled: Restyled[];
  announcements: Announcement[];
}

export interface ScrollPosition {
  id?: number;
  x: number;
  y: number;
  maxX: number;
  maxY: number;
}

export interface Restyled {
  dragged: boolean;
  /** The element's own line, or else the first line inside it. */
  id?: number;
  isOwnLine: boolean;
  states: string;
}

/** A text that an alert, a live region or a toast has shown. */
export interface Announcement {
  /** Identifies it within its document. */
  id: number;
  text: string;
  shown: boolean;
}
