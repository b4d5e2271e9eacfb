import { awakeNow } from '../../../../core/awake.ts';
import { fault, messageOf, PillionError } from '../../../../core/fault.ts';
import { linkOf } from '../../../../core/page/address.ts';
import { secondsOf } from '../../../../core/page/check-steps.ts';
import type { Step } from '../../../../core/page/step.ts';
import { quote } from '../../../../core/text.ts';
import { within } from '../../../../core/within.ts';
import { CdpError } from '../../connection/session.ts';
import type { Download } from '../../downloads/downloads.ts';
import { moveTo } from '../../downloads/place-file.ts';
import type { Tab } from '../../tabs/tab.ts';
import { sendInput } from '../input/index.ts';
import { arrivalOf } from '../settle/arrival.ts';
import type { Watch } from '../settle/watch.ts';
import { fetchAsDownload } from './fetch-as-download.ts';

/** Starts a download, by a click or from an address, and waits for the whole file. The report's head names it. */
export async function download(watch: Watch, step: Step): Promise<void> {
  const { files, signal } = watch.job;
  const { url, saveTo } = step;
  const seconds = secondsOf(step);
  const deadline = awakeNow() + seconds * 1000;
  const place = saveTo === undefined ? undefined : (await files.allowed(saveTo)) + (/[/\\]$/.test(saveTo) ? '/' : '');

  const started = await (url === undefined ? byClick(watch, step, deadline) : byAddress(watch, url, deadline));
  if (!started) {
    const next = "see what the page shows instead, give the file's url, or raise timeoutSeconds";
    throw new PillionError(fault('DOWNLOAD_FAILED', `no download began within ${seconds} s`, next));
  }
  // The file goes on coming whatever becomes of the page.
  const givenUp = new Promise((resolve) => signal.addEventListener('abort', resolve));
  await within(deadline - awakeNow(), Promise.race([started.ended, givenUp]));
  signal.throwIfAborted();
  const { name, result } = started;
  if (!result) {
    const next = 'it goes on, into the downloads folder, and a later reply will name its file';
    throw new PillionError(fault('WAIT_TIMEOUT', `${quote(name)} is still downloading after ${seconds} s`, next));
  }
  if ('problem' in result) {
    started.told = 'ended';
    throw new PillionError(fault('DOWNLOAD_FAILED', `${quote(name)} did not arrive: ${result.problem}`, 'try again'));
  }
  if (place === undefined) return;
  result.file = await moveTo(result.file, place).catch((cause) => {
    const what = `saveTo: ${quote(messageOf(cause), 500)}`;
    throw new PillionError(fault('BAD_ARGUMENT', what, 'take the file from where the download line says'), { cause });
  });
}

async function byClick(watch: Watch, { ref, selector, x, y }: Step, deadline: number): Promise<Download | undefined> {
  const { job } = watch;
  const { tab } = job.page;
  await sendInput(job, { do: 'click', ref, selector, x, y });
  const shown = () => [...(watch.arrivals.length > 0 ? [tab] : []), ...watch.popups].map(fileShownIn).find(Boolean);
  const failure = () => {
    const { status = 0, error } = watch.arrivals.length > 0 ? arrivalOf(watch) : {};
    return error ? quote(error) : status >= 400 ? `status ${status}` : undefined;
  };
  await watch.until(deadline, () => watch.downloads.length > 0 || !!shown() || !!failure());
  if (watch.downloads[0]) return watch.downloads[0];
  await job.page.guard(Promise.resolve());
  if (tab.session.ended) throw new CdpError('the tab has closed');
  if (failure())
    throw new PillionError(fault('DOWNLOAD_FAILED', `the click led to ${failure()}`, 'go back, and check the link'));
  const url = shown();
  return url ? byAddress(watch, url, deadline) : undefined;
}

/** The address of a file that Chrome has chosen to show, such as a PDF or a picture. */
function fileShownIn({ walls, frames, targetId }: Tab): string | undefined {
  const { url, response } = walls.journey.visit(frames.get(targetId)?.url ?? '');
  const type = response?.status === 200 ? response.headers['content-type'] : undefined;
  return type && !/html/i.test(type) ? url : undefined;
}

async function byAddress(watch: Watch, given: string, deadline: number): Promise<Download | undefined> {
  const { page, lane } = watch.job;
  const base = (await page.mainFrame()).url;
  const { protocol, href } = linkOf(given, base);
  const refusal = /^https?:$/.test(protocol) && lane.jar?.refusalOf(href, 'GET');
  if (refusal) throw new PillionError(refusal);
  lane.approvals.require({ kind: 'download', url: href, details: [] });
  if (/^https?:$/.test(protocol)) return fetchAsDownload(watch.job, href, base, deadline);
  if (protocol !== 'blob:' && protocol !== 'data:')
    throw new PillionError(
      fault('REFUSED', `${quote(protocol)} addresses are not downloaded`, 'give an http or https one'),
    );
  await (await page.world()).call('downloadHere', href);
  await watch.until(deadline, () => watch.downloads.length > 0);
  return watch.downloads[0];
}
