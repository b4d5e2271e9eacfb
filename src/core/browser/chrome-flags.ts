import { displayFlags } from './display-flags.ts';
import type { DisplayKind } from './facts.ts';

interface ChromeLaunch {
  profile: string;
  /** The debugging port. Without one, Chrome is driven through a pipe. */
  port?: number;
  display: DisplayKind;
  screen: { width: number; height: number };
  passwordStore?: string;
  root: boolean;
  /** The user's flags, from PILLION_CHROME_ARGS. */
  extra: string[];
}

/** Without this, each window starts renderer processes for the address bar's popup, which is seldom opened. */
export const NO_ADDRESS_BAR_PAGES = '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup';

/** The command line of the hidden browser. */
export function chromeFlags({ profile, port, display, screen, passwordStore, root, extra }: ChromeLaunch): string[] {
  return mergeFeatureLists([
    '--no-first-run',
    '--no-default-browser-check',
    '--hide-crash-restore-bubble',
    // Keeps cookies that have no expiry across a restart.
    '--restore-last-session',
    // Chrome would otherwise write localStorage after 5 s, or a minute if it is busy, and a crash would lose a login.
    '--enable-aggressive-domstorage-flushing',
    // Without a physical mouse, pages would be told that nothing can hover.
    '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
    // Lets CDP take a screenshot of a background tab.
    '--enable-features=CDPScreenshotNewSurface',
    // A tab that is discarded to save memory would otherwise come back as a new one, in no lane.
    '--enable-features=WebContentsDiscard',
    // Tabs that shared a renderer would let one lane's endless loop freeze another's.
    '--disable-features=ProcessPerSiteUpToMainFrameThreshold',
    '--renderer-process-limit=1000',
    NO_ADDRESS_BAR_PAGES,
    // With this feature, a page's tasks wait for the next frame after each key or click.
    '--disable-features=DeferRendererTasksAfterInput',
    // WebRTC's UDP packets would bypass a guarded lane's proxy. The policy cannot be set for one context alone.
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    ...displayFlags(display, screen),
    ...(passwordStore ? [`--password-store=${passwordStore}`] : []),
    // The pipe makes navigator.webdriver true, and some sites then refuse to let the person sign in.
    ...(port ? [] : ['--disable-blink-features=AutomationControlled']),
    ...sandboxFlags(root),
    ...extra,
    `--user-data-dir=${profile}`,
    // Port 0 would make navigator.webdriver true.
    port ? `--remote-debugging-port=${port}` : '--remote-debugging-pipe',
  ]);
}

/** Chrome will not start as root with its sandbox on. For everyone else it stays on. */
export function sandboxFlags(root: boolean): string[] {
  return root ? ['--no-sandbox'] : [];
}

/** Joins repeated feature lists into one flag each, because Chrome reads only the last of a repeated flag. */
function mergeFeatureLists(flags: string[]): string[] {
  const names = ['--enable-features=', '--disable-features=', '--disable-blink-features='];
  const valuesOf = (name: string) =>
    flags.filter((flag) => flag.startsWith(name)).map((flag) => flag.slice(name.length));
  const others = flags.filter((flag) => !names.some((name) => flag.startsWith(name)));
  const merged = names.filter((name) => valuesOf(name).length > 0).map((name) => name + valuesOf(name).join(','));
  return [...merged, ...others];
}
