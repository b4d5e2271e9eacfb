import type { HandoffNotification } from '../../core/handoff.ts';
import type { Variables } from '../../core/settings.ts';
import { clip, quote } from '../../core/text.ts';
import { howToInstall, platform } from '../../platform/index.ts';
import { findProgram } from '../processes/find-program.ts';

const TITLE = 'Pillion needs you';

/** Shows a notification on the person's desktop. It has no link, because any user can read a command line. */
export async function sendDesktopNotification(
  { label, reason, site }: HandoffNotification,
  desktop: Variables,
  timeout: number,
): Promise<void> {
  const lines = [[label, site].filter(Boolean).join(' · '), reason || 'An agent has handed you the browser.'];
  const body = lines
    .filter(Boolean)
    .map((line) => clip(line.replace(/[\p{Cc}\s]+/gu, ' '), 300))
    .join('\n');
  const { file, args, env: own } = platform.notifyCommand(TITLE, body);
  if (platform.usesDBus && !findProgram(file)) throw new Error(`the person must ${howToInstall('notifier')}`);
  const env = { ...desktop, LC_ALL: 'C.UTF-8', ...own };
  const { execa } = await import('execa');
  const { failed, timedOut, stderr, exitCode } = await execa(file, args, { env, timeout, reject: false });
  if (timedOut) throw new Error(`no answer within ${timeout / 1000} s`);
  if (failed)
    throw new Error(`the desktop refused it, ${stderr ? `saying ${quote(stderr)}` : `with code ${exitCode}`}`);
}
