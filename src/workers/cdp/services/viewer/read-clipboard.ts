import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Connection } from '../../connection/connection.ts';

/** Reads Chrome's clipboard by pasting into a hidden page, so that no site has to be given the permission. */
export async function readClipboard(connection: Connection): Promise<string> {
  const { root } = connection;
  const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', hidden: true, background: true });
  try {
    const session = await connection.attach(targetId);
    const evaluate = (expression: string) => session.send('Runtime.evaluate', { expression });
    await evaluate('document.onpaste = (event) => { window.pasted = event.clipboardData.getData("text/plain") }');
    await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', commands: ['paste'] });
    return (await evaluate('window.pasted')).result.value ?? '';
  } finally {
    root.send('Target.closeTarget', { targetId }).catch(alreadyGone);
  }
}
