import { codedError, messageOf, PillionError } from '../../../core/fault.ts';
import { linkOf } from '../../../core/page/address.ts';
import { type Step, secondsOf } from '../../../core/steps/definitions.ts';
import { quote } from '../../../core/text.ts';
import { awakeNow, withTimeout } from '../../../core/time.ts';
import { TargetClosedError } from '../connection/errors.ts';
import { checkCarriedTo } from '../page/carry.ts';
import { fetchAsDownload } from '../page/fetch-as-download.ts';
import { arrivalOf } from '../page/settling/arrival.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import type { Download } from '../services/downloads/downloads.ts';
import { moveTo } from '../services/downloads/place-file.ts';
import type { Visit } from '../services/walls/navigation-history.ts';
import { clickStep } from './click.ts';

/** Starts a download, by a click or from an address, and waits for the whole file. The report's head names it. */
export async function downloadStep(effects: StepEffects, step: Step): Promise<void> {
  const { files, signal } = effects.scope;
  const { url, saveTo } = step;
  const seconds = secondsOf(step);
  const deadline = awakeNow() + seconds * 1000;
  const place = saveTo === undefined ? undefined : (await files.allowed(saveTo)) + (/[/\\]$/.test(saveTo) ? '/' : '');

  const started = await (url === undefined ? byClick(effects, step, deadline) : byAddress(effects, url, deadline));
  if (!started) {
    const next = "see what the page shows instead, give the file's url, or raise timeoutSeconds";
    throw codedError('DOWNLOAD_FAILED', `no download began within ${seconds} s`, next);
  }
  // The download continues even if the page closes.
  const givenUp = new Promise((resolve) => signal.addEventListener('abort', resolve));
  await withTimeout(deadline - awakeNow(), Promise.race([started.ended, givenUp]));
  signal.throwIfAborted();
  const { name, result } = started;
  if (!result) {
    const next = 'it goes on, into the downloads folder, and a later reply will name its file';
    throw codedError('WAIT_TIMEOUT', `${quote(name)} is still downloading after ${seconds} s`, next);
  }
  if ('problem' in result) {
    started.reported = 'ended';
    const { code, what, next } = result.problem;
    throw codedError(code, `${quote(name)} did not arrive: ${what}`, next);
  }
  if (place === undefined) return;
  result.file = await moveTo(result.file, place).catch((cause) => {
    const what = `saveTo: ${quote(messageOf(cause), 500)}`;
    throw codedError('BAD_ARGUMENT', what, 'take the file from where the download line says', { cause });
  });
}

async function byClick(effects: StepEffects, step: Step, deadline: number): Promise<Download | undefined> {
  const { scope } = effects;
  const { tab } = scope.page;
  await clickStep('click')(effects, step);
  const shown = () =>
    [...(effects.arrivals.length > 0 ? [tab] : []), ...effects.popups]
      .map((each) => fileShownIn(scope.services.walls.of(each).history.visit()))
      .find(Boolean);
  const failure = () => {
    const { status = 0, error } = effects.arrivals.length > 0 ? arrivalOf(effects) : {};
    return error ? quote(error) : status >= 400 ? `status ${status}` : undefined;
  };
  await effects.until(deadline, () => effects.downloads.length > 0 || !!shown() || !!failure());
  if (effects.downloads[0]) return effects.downloads[0];
  tab.throwIfStopped();
  if (tab.session.ended) throw new TargetClosedError('the tab has closed');
  if (failure()) throw codedError('DOWNLOAD_FAILED', `the click led to ${failure()}`, 'go back, and check the link');
  const url = shown();
  return url ? byAddress(effects, url, deadline) : undefined;
}

/** The address of a file that Chrome has chosen to show, such as a PDF or a picture. */
function fileShownIn({ url, response }: Visit): string | undefined {
  const type = response?.status === 200 ? response.headers['content-type'] : undefined;
  return type && !/html/i.test(type) ? url : undefined;
}

async function byAddress(effects: StepEffects, given: string, deadline: number): Promise<Download | undefined> {
  const { page, lane } = effects.scope;
  const base = (await page.tab.mainFrame()).url;
  const { protocol, href } = linkOf(given, base);
  const refusal = /^https?:$/.test(protocol) && lane.context?.refusalOf(href, 'GET');
  if (refusal) throw new PillionError(refusal);
  checkCarriedTo(effects.scope, href, given, 'Put in an address');
  lane.approvals.require({ kind: 'download', url: href, details: [] });
  if (/^https?:$/.test(protocol)) return fetchAsDownload(effects.scope, href, base, deadline);
  if (protocol !== 'blob:' && protocol !== 'data:')
    throw codedError('REFUSED', `${quote(protocol)} addresses are not downloaded`, 'give an http or https one');
  await (await page.injected()).call('downloadHere', href);
  await effects.until(deadline, () => effects.downloads.length > 0);
  return effects.downloads[0];
}
