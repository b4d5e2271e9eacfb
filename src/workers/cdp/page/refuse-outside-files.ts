import type { CallScope } from './call-scope.ts';

/** A link or a frame in a local file can lead to any other, so what is shown is checked as well as what is asked for. */
export async function refuseOutsideFiles({ page, files }: CallScope): Promise<void> {
  for (const { url } of page.tab.frames.all()) if (url.startsWith('file:')) await files.allowed(url);
}
