import { chooseDisplay } from '../../actors/display/choose.ts';
import { lackOf } from '../../actors/display/programs.ts';
import { findChrome } from '../../actors/launch/find-chrome.ts';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { faultOf } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import { howToInstall, IS_ROOT, platform } from '../../platform/index.ts';
import { sandboxAdvice } from '../../platform/install-advice.ts';
import { type Finding, ok, problemFrom, warning } from './finding.ts';
import { Trial } from './trial.ts';

/** The display, the browser on it, and its sandbox. Both are really started: being installed proves little. */
export async function checkBrowser(settings: Settings, signal: AbortSignal): Promise<Finding[]> {
  let trial: Trial;
  try {
    trial = new Trial(settings, signal);
  } catch (error) {
    return [problemFrom('browser', error)];
  }
  try {
    const { display, finding } = await tryDisplay(trial, settings);
    const browser = await tryBrowser(trial, settings, display);
    return [browser, finding, ...(browser.level === 'ok' ? [checkSandbox(settings)] : [])];
  } finally {
    await trial.end();
  }
}

async function tryDisplay(trial: Trial, settings: Settings): Promise<{ display: DisplayFacts; finding: Finding }> {
  const { kind } = chooseDisplay(settings.PILLION_DISPLAY);
  const reinstall = `re${howToInstall(kind === 'sway' ? kind : 'xvnc')}`;
  try {
    const display = await trial.startDisplay();
    const what = `${display.kind}, because ${display.why}`;
    if (display.kind !== kind) return { display, finding: warning('display', what, reinstall) };
    if (kind !== 'headless' || settings.PILLION_DISPLAY !== 'auto') return { display, finding: ok('display', what) };
    const fellBack = `headless, which sites can tell, because ${lackOf('xvnc')}`;
    return { display, finding: warning('display', fellBack, howToInstall('xvnc')) };
  } catch (error) {
    const finding = problemFrom('display', error, `${reinstall}, or set PILLION_DISPLAY=headless`);
    // The browser can still be judged.
    return { display: { kind: 'headless', why: 'the display failed' }, finding };
  }
}

async function tryBrowser(trial: Trial, settings: Settings, display: DisplayFacts): Promise<Finding> {
  try {
    const executable = findChrome(settings.PILLION_CHROME);
    return ok('browser', `${await trial.startBrowser(display)}, at ${executable}, starts and answers`);
  } catch (error) {
    const suspects = settings.PILLION_CHROME_ARGS.length > 0 ? 'try without PILLION_CHROME_ARGS, ' : '';
    const fix = /sandbox|namespace/i.test(faultOf(error).what)
      ? sandboxAdvice(platform.systemNames())
      : `${suspects}reinstall the browser, or set PILLION_CHROME to another Chrome or Chromium`;
    return problemFrom('browser', error, fix);
  }
}

function checkSandbox({ PILLION_CHROME_ARGS }: Settings): Finding {
  if (IS_ROOT)
    return warning('sandbox', 'off, because Chrome will not use it as root', 'run Pillion as an ordinary user');
  if (PILLION_CHROME_ARGS.includes('--no-sandbox'))
    return warning('sandbox', 'off, because PILLION_CHROME_ARGS has --no-sandbox', 'drop that flag');
  return ok('sandbox', 'on');
}
