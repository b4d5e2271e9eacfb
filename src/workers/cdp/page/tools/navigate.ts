import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import type { Job } from '../job.ts';
import { report } from '../report.ts';

export async function navigate(job: Job, { url }: PageArguments['navigate']): Promise<PageOutcome> {
  const { session } = job.page.tab;
  await job.page.tab.ping();
  await Promise.all([
    new Promise<unknown>((loaded) => session.once('Page.loadEventFired', loaded)),
    session.send('Page.navigate', { url }),
  ]);
  return report(job, { mode: 'page' });
}
