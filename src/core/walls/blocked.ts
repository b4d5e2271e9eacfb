/** A captcha, sign-in or ban that keeps the agent from the page, as a reply reports it. */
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
