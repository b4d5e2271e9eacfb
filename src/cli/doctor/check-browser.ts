import { INSTALL_XVNC } from '../../actors/display/choose.ts';
import { findChrome } from '../../actors/find-chrome.ts';
import type { DisplayFacts } from '../../core/browser-facts.ts';
import { faultOf } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import { type Finding, ok, problemFrom, warning } from './finding.ts';
import { Trial } from './trial.ts';

const SANDBOX_FIX =
  "let Chrome use its sandbox: install Google Chrome's own package (on Debian: apt install chromium-sandbox), or allow user namespaces";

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
  try {
    const display = await trial.startDisplay();
    const fellBack = settings.PILLION_DISPLAY === 'auto' && display.kind === 'headless' && process.platform === 'linux';
    const finding = fellBack
      ? warning('display', 'headless, which sites can tell, because Xvnc or openbox is missing', INSTALL_XVNC)
      : ok('display', `${display.kind}, because ${display.why}`);
    return { display, finding };
  } catch (error) {
    const finding = problemFrom('display', error, `re${INSTALL_XVNC}, or set PILLION_DISPLAY=headless`);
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
      ? SANDBOX_FIX
      : `${suspects}reinstall the browser, or set PILLION_CHROME to another Chrome or Chromium`;
    return problemFrom('browser', error, fix);
  }
}

function checkSandbox({ PILLION_CHROME_ARGS }: Settings): Finding {
  if (process.getuid?.() === 0)
    return warning('sandbox', 'off, because Chrome will not use it as root', 'run Pillion as an ordinary user');
  if (PILLION_CHROME_ARGS.includes('--no-sandbox'))
    return warning('sandbox', 'off, because PILLION_CHROME_ARGS has --no-sandbox', 'drop that flag');
  return ok('sandbox', 'on');
}
