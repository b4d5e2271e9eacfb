import puppeteer from 'puppeteer-core';
import { expect } from 'vitest';
import { findProgram } from '../../src/actors/processes/find-program.ts';
import { isFitted, middleOfPatch } from './person.js';

export const FIREFOX = findProgram('firefox-esr');

/** Every host name leads to loopback, and nothing is updated or reported. */
const OFFLINE = {
  'network.dns.forceResolve': '127.0.0.1',
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.update.enabled': false,
  'app.normandy.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
};
/** A headless Firefox finds no mouse, and would otherwise say that it has no pointer. */
const MOUSE = { 'ui.primaryPointerCapabilities': 6, 'ui.allPointerCapabilities': 6 };

/** Starts the system's own Firefox as the person's browser. Playwright drives only a Firefox that it has built itself. */
export function launchFirefox() {
  const extraPrefsFirefox = { ...OFFLINE, ...MOUSE };
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: FIREFOX,
    acceptInsecureCerts: true,
    extraPrefsFirefox,
  });
}

/** A small `openViewer` for Puppeteer. */
export async function openViewerInFirefox(browser, url, viewport) {
  const page = await browser.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  await page.setViewport(viewport);
  await page.goto(url);
  const shows = (colour) => page.evaluate(middleOfPatch, colour);
  const find = async (colour) => {
    await expect.poll(async () => (await page.evaluate(isFitted)) && shows(colour)).toBeTruthy();
    return shows(colour);
  };
  return {
    page,
    problems,
    shows,
    find,
    click: async (colour) => page.mouse.click(...(await find(colour))),
    async pressWithControl(key) {
      await page.keyboard.down('Control');
      await page.keyboard.press(key);
      await page.keyboard.up('Control');
    },
  };
}
