import { expect } from 'vitest';

/**
 * Calls a tool that only reads, until its reply matches, and gives that reply. Chrome sends network and console events
 * from other processes than the page's, so they can arrive after the page itself has seen the outcome.
 */
export async function waitForReply(page, tool, pattern, args) {
  let reply;
  await expect.poll(async () => (reply = await page.text(tool, args)), { timeout: 20_000 }).toMatch(pattern);
  return reply;
}
