import type { Protocol } from 'devtools-protocol';
import { awakeNow } from '../../../core/awake.ts';
import { fault, PillionError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import { alreadyGone, withTimeout } from '../../../core/with-timeout.ts';
import type { CallScope } from '../page/call-scope.ts';
import type { Download } from '../services/downloads/downloads.ts';

/**
 * Has Chrome save an address, whatever its type. A tab of its own opens it, and the answer is marked as an attachment:
 * so it goes with the site's cookies, past any page's content policy, straight to disk, and the page is left alone.
 */
export async function fetchAsDownload(
  { browser, lane, signal }: CallScope,
  url: string,
  referrer: string,
  deadline: number,
): Promise<Download | undefined> {
  const tab = await lane.openTab();
  const { session } = tab;
  let began = (_: Download) => {};
  const outcome = new Promise<Download | string | undefined>((resolve) => {
    began = (download) => download.frameId === tab.targetId && resolve(download);
    signal.addEventListener('abort', () => resolve(undefined));
    session.on(
      'Fetch.requestPaused',
      ({ requestId, responseStatusCode: status = 0, responseHeaders = [], responseErrorReason }) => {
        const redirects = status >= 300 && status < 400 && responseHeaders.some(({ name }) => /^location$/i.test(name));
        const hasFile = status >= 200 && status < 300 && status !== 204 && status !== 205;
        if (redirects) session.send('Fetch.continueRequest', { requestId }).catch(alreadyGone);
        else if (!hasFile) resolve(responseErrorReason ? `the error ${responseErrorReason}` : `status ${status}`);
        else
          session
            .send('Fetch.continueResponse', {
              requestId,
              responseCode: status,
              responseHeaders: asAttachment(responseHeaders),
            })
            .catch(alreadyGone);
      },
    );
    session.on('Network.loadingFailed', ({ canceled, errorText }) => canceled || resolve(quote(errorText)));
  });
  browser.downloads.on('began', began);
  try {
    await tab.resumed;
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document', requestStage: 'Response' }] });
    signal.throwIfAborted();
    const from = /^https?:/.test(referrer) && { referrer, referrerPolicy: 'strictOriginWhenCrossOrigin' as const };
    session.send('Page.navigate', { url, ...from }).catch(alreadyGone);
    const result = await withTimeout(deadline - awakeNow(), outcome);
    if (typeof result !== 'string') return result;
    const next = 'check the address, and that this lane is signed in to the site';
    throw new PillionError(fault('DOWNLOAD_FAILED', `${quote(url)} gave ${result}`, next));
  } finally {
    browser.downloads.off('began', began);
    await browser.tabs.close([tab]);
  }
}

function asAttachment(headers: Protocol.Fetch.HeaderEntry[]): Protocol.Fetch.HeaderEntry[] {
  const given = headers.find(({ name }) => /^content-disposition$/i.test(name));
  const naming = /filename.*/i.exec(given?.value ?? '')?.[0];
  const value = naming ? `attachment; ${naming}` : 'attachment';
  return [...headers.filter((header) => header !== given), { name: 'Content-Disposition', value }];
}
