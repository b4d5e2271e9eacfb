import http from 'node:http';
import https from 'node:https';
import type { HandoffNotification } from '../../core/handoff.ts';

/** Posts a notification as JSON. Its errors never quote the URL, which often contains a password. */
export function callWebhook(address: string, notification: HandoffNotification, ms: number): Promise<void> {
  // Chat services render `text` or `content` as markup, so neither includes the agent's label or reason.
  const text = `An agent needs you in the browser: ${notification.url}`;
  const body = JSON.stringify({ version: 1, event: 'handoff', ...notification, text, content: text });
  const headers = { 'content-type': 'application/json', 'user-agent': 'pillion' };
  const signal = AbortSignal.timeout(ms);
  const { request } = address.startsWith('https:') ? https : http;
  return new Promise((resolve, reject) => {
    request(address, { method: 'POST', headers, signal, agent: false }, (response) => {
      const { statusCode = 0 } = response;
      response.destroy();
      if (statusCode < 300) resolve();
      else reject(new Error(`it answered with status ${statusCode}`));
    })
      .on('error', ({ code }: NodeJS.ErrnoException) =>
        reject(new Error(signal.aborted ? `no answer within ${ms / 1000} s` : `the connection gave ${code}`)),
      )
      .end(body);
  });
}
