import { expect, onTestFinished, test } from 'vitest';
import { callWebhook } from '../../../../src/actors/notify/webhook.ts';
import { startSite } from '../../../support/site.js';

test.each([
  ['silence', () => {}, 'no answer within 0.2 s', 200],
  ['a redirect', (response) => response.writeHead(302, { location: '/' }).end(), 'it answered with status 302', 30_000],
  ['a hang-up', (response) => response.destroy(), 'the connection gave ECONNRESET', 30_000],
])("%s is a failure that does not reveal the webhook's address", async (_, answer, reason, ms) => {
  const site = await startSite({
    '/hook/s3cret': (request, response) => request.resume().once('end', () => answer(response)),
  });
  onTestFinished(site.close);
  await expect(callWebhook(site.url('/hook/s3cret'), { url: site.url() }, ms)).rejects.toThrow(new Error(reason));
});
