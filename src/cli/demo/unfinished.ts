/** Why the story ended early, as words that follow "The demo did not finish:". */
export class Unfinished extends Error {}
