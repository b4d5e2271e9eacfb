import { chromium, type Page } from 'playwright-core';
import { NO_ADDRESS_BAR_PAGES } from '../../core/browser/chrome-flags.ts';
import { offlineFlags } from '../../core/browser/offline-flags.ts';
import { messageOf } from '../../core/fault.ts';
import { quote } from '../../core/text.ts';
import { withTimeout } from '../../core/time.ts';
import { DemoError } from './demo-error.ts';
import { locateForm } from './locate-form.ts';
import { CREDENTIALS } from './pages.ts';
import type { Printer } from './printer.ts';
import type { DemoSite } from './site.ts';

interface PersonOptions {
  executable: string;
  viewerUrl: string;
  site: DemoSite;
  printer: Printer;
}

const TIMEOUT_MS = 45_000;
const ANSWER_MS = 15_000;
const TRIES = 3;

/** Signs in through the viewer in a second browser, while the agent waits for the handoff. Rejects if that fails. */
export async function withSimulatedPerson<Value>(
  person: PersonOptions,
  waitForHandoff: () => Promise<Value>,
): Promise<Value> {
  // The demo handles these signals, and closes this browser itself.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const browser = await chromium
    .launch({ executablePath: person.executable, args: [...offlineFlags, NO_ADDRESS_BAR_PAGES], ...signals })
    .catch(throwStuck);
  try {
    const page = await browser.newPage({ viewport: { width: 1600, height: 960 } });
    page.setDefaultTimeout(TIMEOUT_MS);
    const handoff = waitForHandoff();
    return await Promise.race([handoff, signIn(page, person).then(() => handoff, throwStuck)]);
  } finally {
    await browser.close();
  }
}

/** Uses only the mouse and the keyboard on the viewer's page, as a person would. */
async function signIn(page: Page, { viewerUrl, site, printer }: PersonOptions): Promise<void> {
  await page.goto(viewerUrl);
  await page.locator('[data-state="handoff.awaitingClose"][data-active="true"]').first().waitFor({ state: 'attached' });
  printer.detail('It opens the viewer, and the chart moves to awaitingClose: the person has control.');

  printer.detail('It clicks the form, types the name and the password, and clicks Sign in.');
  // It cannot see which field has the focus, so on an overloaded machine its keys can miss the field.
  for (let tries = 1; ; tries++) {
    await Promise.race([fillForm(page), site.signedIn]);
    if (await withTimeout(ANSWER_MS, site.signedIn)) break;
    if (tries === TRIES) throw new Error(`its keys and clicks did not sign it in, in ${TRIES} tries`);
    printer.detail('That did not sign it in, so it looks at the form and tries again.');
  }

  printer.detail('It leaves a note, and presses Done.');
  await page.getByRole('textbox', { name: 'Note' }).fill('Signed in. Over to you.');
  await page.getByRole('button', { name: 'Done' }).click();
}

async function fillForm(page: Page): Promise<void> {
  const { username, button } = await locateForm(page.getByRole('application', { name: 'Browser' }), TIMEOUT_MS);
  await page.mouse.click(username.x, username.y);
  // Selecting all replaces the text of an earlier try. Tab selects the next field's text in the same way.
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(CREDENTIALS.username);
  await page.keyboard.press('Tab');
  await page.keyboard.type(CREDENTIALS.password);
  await page.mouse.click(button.x, button.y);
}

function throwStuck(cause: unknown): never {
  const what = `the browser that plays the person got stuck: ${quote(messageOf(cause), 500)}`;
  throw new DemoError(`${what} -- run \`pillion doctor\`, or play the part with \`pillion demo --manual\``, { cause });
}
