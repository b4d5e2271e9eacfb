import type { HandoffNotification } from '../../core/notified.ts';
import type { Variables } from '../../core/settings.ts';
import { clip, quote } from '../../core/text.ts';
import { findProgram } from '../processes/find-program.ts';
import { howToInstall } from '../this-system.ts';

const TITLE = 'Pillion needs you';

/** Shows a notification on the person's desktop. It carries no link: any user can read a command line. */
export async function sendDesktopNotice(
  summons: HandoffNotification,
  desktop: Variables,
  timeout: number,
): Promise<void> {
  const { label, reason, site } = summons;
  const lines = [[label, site].filter(Boolean).join(' · '), reason || 'An agent has handed you the browser.'];
  const body = lines
    .filter(Boolean)
    .map((line) => clip(line.replace(/[\p{Cc}\s]+/gu, ' '), 300))
    .join('\n');
  const [file, ...args] = command(body);
  const env = { ...desktop, LC_ALL: 'C.UTF-8', PILLION_NOTICE: body };
  const { execa } = await import('execa');
  const { failed, timedOut, stderr, exitCode } = await execa(file, args, { env, timeout, reject: false });
  if (timedOut) throw new Error(`no answer within ${timeout / 1000} s`);
  if (failed)
    throw new Error(`the desktop refused it, ${stderr ? `saying ${quote(stderr)}` : `with code ${exitCode}`}`);
}

/** The words never become part of a script. */
function command(body: string): [string, ...string[]] {
  if (process.platform === 'darwin')
    return [
      'osascript',
      '-e',
      `on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run`,
      TITLE,
      body,
    ];
  if (process.platform === 'win32') {
    const script = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon -Property @{ Icon = [System.Drawing.SystemIcons]::Information; Visible = $true }
$icon.ShowBalloonTip(10000, '${TITLE}', $env:PILLION_NOTICE, 'Info')`;
    return ['powershell', '-NoProfile', '-Command', script];
  }
  const program = findProgram('notify-send');
  if (!program) throw new Error(`the person must ${howToInstall('notifier')}`);
  // notify-send reads backslashes in a body, and the desktop reads markup.
  const escapes: Record<string, string> = { '\\': '\\\\', '&': '&amp;', '<': '&lt;', '>': '&gt;' };
  return [program, '--app-name=Pillion', '--', TITLE, body.replace(/[\\&<>]/g, (sign) => escapes[sign] ?? sign)];
}
