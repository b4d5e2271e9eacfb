import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import type { Job } from '../job.ts';
import { report } from '../report.ts';

export async function read(job: Job, _args: PageArguments['read']): Promise<PageOutcome> {
  return report(job, { mode: 'page' });
}
