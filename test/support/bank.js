import { beforeEach } from 'vitest';
import { ownRecordingSite } from './recording-site.js';
import { sharePillion } from './shared.js';

const BANK = `<title>Bank</title><form method="post" action="/pay">
  <label>Amount <input name="amount" value="10"></label><input type="hidden" name="to" value="<b>Ann</b>">
  <input type="password" name="word" aria-label="Secret" value="hunter2">
  <button id="pay"><span>Pay</span></button><label for="pay" id="label">Also pays</label>
  <div id="scripted" onclick="this.parentNode.submit()">Pay by script</div></form>
  <form onsubmit="event.preventDefault(); fetch('/fetched', { method: 'POST' })"><input id="line"><button id="app">Send</button></form>
  <button id="plain" onclick="this.textContent = 'Pressed'">Plain</button><a id="file" href="/file">File</a>
  <button id="out" onclick="location = location.hash.slice(1)">Out</button>`;

/**
 * For the guards' tests: a shared Pillion, and for each test a new recording site, `bank`. Its first page has forms
 * that a guard must keep an agent from sending.
 */
export function shareWithBank(pages, settings, options) {
  const shared = sharePillion({}, settings, options);
  beforeEach(async () => {
    shared.bank = await ownRecordingSite('http', { '/': BANK, ...pages });
  });
  return Object.assign(shared, {
    async laneAtBank(path = '/', args, agent) {
      const lane = await shared.lane(args, agent);
      await lane.open(shared.bank.url(path));
      return lane;
    },
    /** The requests other than GET that the bank has received. */
    writes: () => shared.bank.log.filter((line) => !line.startsWith('GET')),
  });
}

export const click = (selector) => ({ do: 'click', selector });
