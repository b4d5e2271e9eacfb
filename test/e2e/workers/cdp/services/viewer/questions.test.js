import { expect, test } from 'vitest';
import { BLUE, describeViewer, GREEN, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const MARKUP = '<b>Größe</b>';
/** The colours by which Chrome's own dialog and option list show in a VNC picture. */
const [DIALOG_BUTTON, CHOSEN_OPTION] = ['#0c53c5', '#1967d2'];

const pages = {
  '/choices': `<label>Country <select ${patch(YELLOW)} onchange="report(value)">
      <option>Chile<option disabled>Narnia<option hidden>Atlantis<optgroup label="Asia"><option>Japan<option>Nepal</select></label>
    <input type="date" aria-label="Born" ${patch(BLUE)} onchange="report(value)">`,
  '/framed-choices': `<iframe width="500" height="400"></iframe>
    <script>document.querySelector('iframe').src = 'http://localhost:' + location.port + '/choices'</script>`,
  '/dialogs': `<button ${patch(YELLOW)} onclick="report(prompt('${MARKUP}', 'offered '.repeat(20)))"></button>
    <button ${patch(RED)} onclick="report(confirm('Sure?'))"></button>`,
  '/protected'(request, response) {
    const given = Buffer.from(request.headers.authorization?.slice(6) ?? '', 'base64').toString();
    if (given !== 'zoë:pä$$') return response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff only"' }).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<body bgcolor="${GREEN}"><h1>Welcome</h1>`);
  },
};

describeViewer(pages, ({ on, onVnc, onScreencast, vnc, shared, callPerson, handOver, lastReport }) => {
  onScreencast({ headless: test })("an option is chosen from the viewer's list, in a cross-site frame", async () => {
    const { viewer } = await handOver('/framed-choices');
    const { page } = viewer;
    await viewer.click(YELLOW);
    await viewer.question.waitFor();
    expect(await page.getByRole('option').allTextContents()).toEqual(['Chile', 'Narnia', 'Japan', 'Nepal']);
    await page.getByRole('listbox', { name: 'Country' }).getByRole('option', { name: 'Japan' }).click();
    await lastReport().toBe('Japan');

    await page.keyboard.press('Space');
    await viewer.question.waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await lastReport().toBe('Nepal');
    expect(viewer.problems).toEqual([]);
  });

  onScreencast({ headless: thorough })("a date is entered in the viewer's field, in a cross-site frame", async () => {
    const { viewer } = await handOver('/framed-choices');
    await viewer.click(BLUE);
    await viewer.field('Born').and(viewer.page.locator('input')).fill('1990-02-28');
    await viewer.button('OK').click();
    await lastReport().toBe('1990-02-28');
    expect(viewer.problems).toEqual([]);
  });

  onVnc({ xvnc: thorough })("an option is chosen from Chrome's own list, in a cross-site frame", async () => {
    const { viewer } = await handOver('/framed-choices');
    await viewer.click(YELLOW);
    await viewer.find(CHOSEN_OPTION);
    await viewer.page.keyboard.type('J\n');
    await lastReport().toBe('Japan');
  });

  on({ headless: test, xvnc: thorough })('a dialog is answered, even one that the agent left open', async () => {
    const lane = await shared.laneAt('/dialogs');
    await lane.text('act', { steps: [{ do: 'click', selector: 'button:first-of-type' }] });
    const viewer = await callPerson(lane);
    const { keyboard, mouse } = viewer.page;
    const dialogIsUp = () => (vnc ? viewer.find(DIALOG_BUTTON) : viewer.question.waitFor());
    await dialogIsUp();
    const { x, y, width } = await viewer.screen.boundingBox();
    const inField = [x + width / 2, y + 136];
    // A dialog of Chrome's that opened while nobody was there may not have the keyboard focus.
    if (vnc) await mouse.click(...inField).then(() => keyboard.press('Control+a'));
    else expect(await viewer.question.textContent()).toMatch(new RegExp(`${shared.site.url('')} asks\\s+${MARKUP}`));
    await keyboard.insertText('Zoë 密码');
    // This looks beside the pointer, because sway draws the pointer into the picture.
    if (vnc) await expect.poll(() => viewer.isBlank(inField[0] + 50, inField[1])).toBe(true);
    await viewer.clipboard();
    for (const key of ['Control+a', 'Control+c']) await keyboard.press(key);
    await expect.poll(viewer.clipboard).toBe('Zoë 密码');
    await keyboard.press('Enter');
    await lastReport().toBe('Zoë 密码');

    await viewer.click(RED);
    await dialogIsUp();
    await keyboard.press('Escape');
    await lastReport().toBe('false');
  });

  on({ headless: thorough })('HTTP sign-in is asked for, again after a wrong password, and then lasts', async () => {
    const lane = await shared.lane({ isolated: true });
    await Promise.allSettled([lane.open(shared.site.url('/protected'))]);
    const viewer = await callPerson(lane);
    await viewer.sees(`Sign in to ${shared.site.url('')}`);
    await viewer.sees('Staff only');
    await viewer.page.keyboard.type('nobody\n');
    await viewer.sees('was not accepted');
    await viewer.field('Username').fill('zoë');
    await viewer.field('Password').fill('pä$$');
    await viewer.button('Sign in').click();
    await viewer.find(GREEN);
    await viewer.finish();
    expect(await lane.text('navigate', { url: 'reload' })).toContain('Welcome');
  });
});
