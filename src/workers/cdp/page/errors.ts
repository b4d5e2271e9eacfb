import type { Tab } from '../targets/tab.ts';

/** Counts a tab's uncaught errors and failed requests. The function gives the count since it was last called. */
export function countErrors({ session }: Tab): () => number {
  let count = 0;
  session.on('Runtime.exceptionThrown', () => count++);
  session.on('Network.loadingFailed', ({ canceled }) => canceled || count++);
  // Chrome asks for the icon by itself, and most small sites have none.
  session.on(
    'Network.responseReceived',
    ({ response: { status, url } }) => status < 400 || url.endsWith('/favicon.ico') || count++,
  );
  return () => {
    const counted = count;
    count = 0;
    return counted;
  };
}
