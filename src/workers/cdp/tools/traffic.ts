import { version } from '../../../../package.json';
import { codedError } from '../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { quote } from '../../../core/text.ts';
import type { CallScope } from '../page/call-scope.ts';
import { inScope, openLogs } from '../page/open-logs.ts';
import { bodiesOf } from '../services/network/bodies.ts';
import type { Exchange } from '../services/network/exchange.ts';
import { harOf } from '../services/network/har.ts';
import { detailOf, listOf, matchesFilter, summaryOf } from '../services/network/traffic-text.ts';
import { redactBody, redactExchange } from '../services/redaction/redact-exchange.ts';

export async function traffic(scope: CallScope, wanted: PageArguments['traffic']): Promise<PageOutcome> {
  const { request, saveTo, clear } = wanted;
  if (saveTo !== undefined) await scope.files.allowed(saveTo);
  const { logs, mask, head } = await openLogs(scope);
  const log = logs.traffic;
  const withBodies = async (raw: Exchange) => {
    const { request, response } = await bodiesOf(raw, log.holders.get(raw));
    const bodies = { request: redactBody(request, mask), response: redactBody(response, mask) };
    return { exchange: redactExchange(raw, mask), bodies };
  };

  const one = request === undefined ? undefined : log.get(Number(request.replace(/^r/i, '')));
  if (request !== undefined && !one) {
    const what = `this lane's log holds no request ${quote(request, 40)}`;
    throw codedError('NOT_FOUND', what, 'call traffic without request for those that it holds');
  }
  const { own, notes } = inScope(scope, log, 'request');
  // Filtering comes after redaction, so that `match` cannot probe for a secret.
  const shown = (one ? [one] : own)
    .map((raw) => redactExchange(raw, mask))
    .filter((each) => one ?? matchesFilter(each, wanted));
  const chosen = shown.flatMap(({ id }) => log.get(id) ?? []);
  const tab = scope.page.tab.id;
  let body = [...summaryOf(shown), ...notes];
  if (saveTo !== undefined) {
    const har = harOf(await Promise.all(chosen.map(withBodies)), version);
    head.push(`saved ${quote(await scope.files.saveJson(saveTo, har), 4000)}`);
  } else if (one) {
    const { exchange, bodies } = await withBodies(one);
    body = detailOf(exchange, bodies, tab);
  } else body.push(...listOf(shown, tab));
  if (clear) log.clear(own);
  return { head, body: body.join('\n') };
}
