import { chromium, type Page } from 'playwright-core';
import { NO_ADDRESS_BAR_PAGES } from '../../core/browser/chrome-flags.ts';
import { offlineFlags } from '../../core/browser/offline-flags.ts';
import { messageOf } from '../../core/fault.ts';
import { quote } from '../../core/text.ts';
import { withTimeout } from '../../core/with-timeout.ts';
import type { Narrator } from './narrator.ts';
import { CREDENTIALS } from './pages.ts';
import { seeForm } from './see-form.ts';
import type { Site } from './site.ts';
import { Unfinished } from './unfinished.ts';

interface Part {
  executable: string;
  viewerUrl: string;
  site: Site;
  narrator: Narrator;
}

const PATIENCE_MS = 45_000;
const ANSWER_MS = 15_000;
const TRIES = 3;

/** Plays the person in a second browser while the agent `waits`. A person who gets stuck ends the wait. */
export async function withPerson<Value>(part: Part, waits: () => Promise<Value>): Promise<Value> {
  // The demo has its own use for signals, and closes this browser itself.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const browser = await chromium
    .launch({ executablePath: part.executable, args: [...offlineFlags, NO_ADDRESS_BAR_PAGES], ...signals })
    .catch(stuck);
  try {
    const page = await browser.newPage({ viewport: { width: 1600, height: 960 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const ending = waits();
    return await Promise.race([ending, signIn(page, part).then(() => ending, stuck)]);
  } finally {
    await browser.close();
  }
}

/** Nothing but the pointer and the keyboard on the viewer's page, as a person has. */
async function signIn(page: Page, { viewerUrl, site, narrator }: Part): Promise<void> {
  await page.goto(viewerUrl);
  await page.locator('[data-state="handoff.awaitingClose"][data-active="true"]').first().waitFor({ state: 'attached' });
  narrator.say('It opens the viewer, and the chart moves to awaitingClose: the person has control.');

  narrator.say('It clicks the form, types the name and the password, and clicks Sign in.');
  // It types blind, so on a starved machine its input can miss the field.
  for (let tries = 1; ; tries++) {
    await Promise.race([fillForm(page), site.entered]);
    if (await withTimeout(ANSWER_MS, site.entered)) break;
    if (tries === TRIES) throw new Error(`its keys and clicks did not sign it in, in ${TRIES} tries`);
    narrator.say('That did not sign it in, so it looks at the form and tries again.');
  }

  narrator.say('It leaves a note, and presses Done.');
  await page.getByRole('textbox', { name: 'Note' }).fill('Signed in. Over to you.');
  await page.getByRole('button', { name: 'Done' }).click();
}

async function fillForm(page: Page): Promise<void> {
  const { username, button } = await seeForm(page.getByRole('application', { name: 'Browser' }), PATIENCE_MS);
  await page.mouse.click(username.x, username.y);
  // Replaces what an earlier try left. Tab does the same for the next field.
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(CREDENTIALS.username);
  await page.keyboard.press('Tab');
  await page.keyboard.type(CREDENTIALS.password);
  await page.mouse.click(button.x, button.y);
}

function stuck(cause: unknown): never {
  const what = `the browser that plays the person got stuck: ${quote(messageOf(cause), 500)}`;
  throw new Unfinished(`${what} -- run \`pillion doctor\`, or play the part with \`pillion demo --manual\``, { cause });
}
