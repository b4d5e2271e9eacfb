import { displayFlags } from './display-flags.ts';
import type { DisplayKind } from './facts.ts';

interface ChromeLaunch {
  profile: string;
  /** With none, Chrome is driven through a pipe. */
  port?: number;
  display: DisplayKind;
  screen: { width: number; height: number };
  passwordStore?: string;
  root: boolean;
  /** The user's own, from PILLION_CHROME_ARGS. */
  extra: string[];
}

/** Each window would otherwise start renderers for an address bar that is seldom seen. */
export const NO_ADDRESS_BAR_PAGES = '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup';

/** The command line of the hidden browser. */
export function chromeFlags({ profile, port, display, screen, passwordStore, root, extra }: ChromeLaunch): string[] {
  return mergeFeatureLists([
    '--no-first-run',
    '--no-default-browser-check',
    '--hide-crash-restore-bubble',
    // Keeps cookies that have no expiry across a restart.
    '--restore-last-session',
    // Without a physical mouse, pages would be told that nothing can hover.
    '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
    // Lets a background tab be photographed.
    '--enable-features=CDPScreenshotNewSurface',
    // A tab that is discarded to save memory would otherwise come back as a new one, in no lane.
    '--enable-features=WebContentsDiscard',
    // Tabs that shared a renderer would let one lane's endless loop freeze another's.
    '--disable-features=ProcessPerSiteUpToMainFrameThreshold',
    '--renderer-process-limit=1000',
    NO_ADDRESS_BAR_PAGES,
    // After each key or click, the page's tasks would be held back until the next frame.
    '--disable-features=DeferRendererTasksAfterInput',
    // WebRTC's own packets would pass by a guarded lane's proxy, and this cannot be set for one lane alone.
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    ...displayFlags(display, screen),
    ...(passwordStore ? [`--password-store=${passwordStore}`] : []),
    // The pipe alone would make navigator.webdriver true, which the port does not, and people could not sign in.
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

/** Chrome reads only the last of a repeated flag, so the user's list would silently replace ours. */
function mergeFeatureLists(flags: string[]): string[] {
  const names = ['--enable-features=', '--disable-features=', '--disable-blink-features='];
  const valuesOf = (name: string) =>
    flags.filter((flag) => flag.startsWith(name)).map((flag) => flag.slice(name.length));
  const others = flags.filter((flag) => !names.some((name) => flag.startsWith(name)));
  const merged = names.filter((name) => valuesOf(name).length > 0).map((name) => name + valuesOf(name).join(','));
  return [...merged, ...others];
}
