import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import type { Job } from '../job.ts';
import { report } from '../report.ts';

export async function evaluate(job: Job, _args: PageArguments['evaluate']): Promise<PageOutcome> {
  return report(job, { mode: 'page' });
}
