import type { Protocol } from 'devtools-protocol';
import { DisposableStack } from '../../../core/emitter.ts';
import { codedError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import { awakeNow, withTimeout } from '../../../core/time.ts';
import type { Download } from '../services/downloads/downloads.ts';
import type { CallScope } from './call-scope.ts';

/**
 * Downloads any URL by opening it in a temporary tab and marking the response as an attachment. That way the request
 * has the site's cookies, and no page's content security policy can block it.
 */
export async function fetchAsDownload(scope: CallScope, url: string, referrer: string, deadline: number) {
  const { services, lane, signal } = scope;
  const tab = await lane.openTab();
  const { session } = tab;
  const subscriptions = new DisposableStack();
  const outcome = new Promise<Download | string | undefined>((resolve) => {
    subscriptions.defer(
      services.downloads.on('began', (download) => download.frameId === tab.targetId && resolve(download)),
    );
    signal.addEventListener('abort', () => resolve(undefined));
    session.on('Fetch.requestPaused', (event) => {
      const { requestId, responseStatusCode: status = 0, responseHeaders: headers = [], responseErrorReason } = event;
      const redirects = status >= 300 && status < 400 && headers.some(({ name }) => /^location$/i.test(name));
      const hasFile = status >= 200 && status < 300 && status !== 204 && status !== 205;
      if (redirects) return session.post('Fetch.continueRequest', { requestId });
      if (!hasFile) return resolve(responseErrorReason ? `the error ${responseErrorReason}` : `status ${status}`);
      session.post('Fetch.continueResponse', {
        requestId,
        responseCode: status,
        responseHeaders: asAttachment(headers),
      });
    });
    tab.events.on('requestFailed', (_, { canceled, errorText }) => canceled || resolve(quote(errorText)));
  });
  try {
    await tab.resumed;
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document', requestStage: 'Response' }] });
    signal.throwIfAborted();
    const from = /^https?:/.test(referrer) && { referrer, referrerPolicy: 'strictOriginWhenCrossOrigin' as const };
    session.post('Page.navigate', { url, ...from });
    const result = await withTimeout(deadline - awakeNow(), outcome);
    if (typeof result !== 'string') return result;
    const next = 'check the address, and that this lane is signed in to the site';
    throw codedError('DOWNLOAD_FAILED', `${quote(url)} gave ${result}`, next);
  } finally {
    subscriptions.dispose();
    await services.tabs.close([tab]);
  }
}

function asAttachment(headers: Protocol.Fetch.HeaderEntry[]): Protocol.Fetch.HeaderEntry[] {
  const given = headers.find(({ name }) => /^content-disposition$/i.test(name));
  const naming = /filename.*/i.exec(given?.value ?? '')?.[0];
  const value = naming ? `attachment; ${naming}` : 'attachment';
  return [...headers.filter((header) => header !== given), { name: 'Content-Disposition', value }];
}
