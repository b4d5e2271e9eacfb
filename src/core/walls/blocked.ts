/** A wall that stands between the agent and the page. */
export interface Blocked {
  name: string;
  kind: 'challenge' | 'login' | 'denied';
  url: string;
  hint: string;
}

export interface WallCheck {
  wallChecked: boolean;
  blocked?: Blocked;
}
