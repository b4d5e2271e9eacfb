import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Gate } from '../../../src/hosted/gate.ts';
import { Keys } from '../../../src/hosted/keys.ts';
import { parseLimits } from '../../../src/hosted/limits.ts';

const key = randomBytes(32).toString('hex');
const requestWith = (headers) => ({ headers, socket: { remoteAddress: '127.0.0.1' } });
const reasonOf = (judged) => judged.then(() => 'ok').catch(({ reason }) => reason);

describe.for([false, true])('with trustProxy %s', (trustProxy) => {
  const limits = parseLimits({ PILLION_ADDRESS_RATE: '1' });
  const makeGate = () => new Gate({ keys: new Keys(key), limits, trustProxy, publicUrl: 'https://team.test/a/' });

  test(`X-Forwarded-For ${trustProxy ? 'decides' : 'does not decide'} whose rate a request counts against`, async () => {
    const gate = makeGate();
    const admitted = [];
    // The second has a client's own entry before the proxy's. The last two are in one subscriber's IPv6 range.
    for (const sent of ['192.0.2.1', '192.0.2.9, 192.0.2.1', '192.0.2.2', '2001:db8::1', '2001:db8::2'])
      admitted.push((await reasonOf(gate.countAddress(requestWith({ 'x-forwarded-for': sent })))) === 'ok');
    expect(admitted).toEqual([true, false, trustProxy, trustProxy, false]);
  });

  test(`X-Forwarded-Host ${trustProxy ? 'replaces' : 'does not replace'} Host`, async () => {
    const gate = makeGate();
    const request = requestWith({ 'x-api-key': key, host: 'replica:8931', 'x-forwarded-host': 'team.test' });
    gate.applyForwardedHost(request);
    expect(await reasonOf(gate.admit(request))).toBe(trustProxy ? 'ok' : 'host');
  });
});
