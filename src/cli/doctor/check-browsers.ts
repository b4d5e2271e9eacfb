import { locate } from '../../actors/borrowed/locate.ts';
import { chooseDisplay } from '../../actors/display/choose.ts';
import { lackOf } from '../../actors/display/programs.ts';
import { findChrome } from '../../actors/launch/find-chrome.ts';
import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { describeSource, MAIN_BROWSER, type Source } from '../../core/browser/source.ts';
import { faultOf } from '../../core/fault.ts';
import { type Settings, sourcesOf } from '../../core/settings.ts';
import { howToInstall, IS_ROOT, platform } from '../../platform/index.ts';
import { sandboxAdvice } from '../../platform/install-advice.ts';
import { type Finding, ok, problemFrom, warning } from './finding.ts';
import { TrialLaunch } from './trial-launch.ts';

/** Checks the main browser and each named one. */
export async function checkBrowsers(settings: Settings, signal: AbortSignal): Promise<Finding[]> {
  const checks = [...sourcesOf(settings)].map(([name, source]) =>
    capabilitiesOf(source).launched ? checkLaunch(settings, signal) : checkBorrowed(name, source, settings),
  );
  return (await Promise.all(checks)).flat();
}

/** Looks for a browser that Pillion does not start. It does not connect, since the person's Chrome would ask for consent. */
async function checkBorrowed(name: string, source: Source, settings: Settings): Promise<Finding> {
  const prefix = name === MAIN_BROWSER ? '' : `${name}: `;
  try {
    await locate(source, settings);
    const found = source.startsWith('ws') ? 'will be tried with the first call' : 'allows remote debugging';
    return ok('browser', `${prefix}${describeSource(source)} ${found}`);
  } catch (error) {
    const finding = problemFrom('browser', error);
    return { ...finding, what: prefix + finding.what };
  }
}

/** Starts the display and Chrome, since an installed program may still fail to run, and checks Chrome's sandbox. */
async function checkLaunch(settings: Settings, signal: AbortSignal): Promise<Finding[]> {
  let trial: TrialLaunch;
  try {
    trial = new TrialLaunch(settings, signal);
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

async function tryDisplay(
  trial: TrialLaunch,
  settings: Settings,
): Promise<{ display: DisplayFacts; finding: Finding }> {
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
    // The browser can still be tried in headless mode.
    return { display: { kind: 'headless', why: 'the display failed' }, finding };
  }
}

async function tryBrowser(trial: TrialLaunch, settings: Settings, display: DisplayFacts): Promise<Finding> {
  try {
    const executable = findChrome(settings.PILLION_CHROME);
    const version = await trial.startBrowser(display);
    return ok('browser', `${version}, at ${executable}, starts and answers over its ${settings.PILLION_DEBUG}`);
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
