import { median, ms, sample } from './timing.mjs';

const ROUNDS = 15;
const CALLS = 10;

const large = '<p><a href="#">Item</a><b>1</b><i>2</i><u>3</u></p>'.repeat(10_000);
const signIn = '<form><input name="user"><input type="password"></form>';

/** What the wall check adds to a warm `script` call, on the pages that make it do the most. */
export async function wallCheck(fixture) {
  const { site } = fixture;
  const lane = await (await fixture.connect()).openLane();
  const frame = (url, style = '') => `<iframe src="${url}" style="${style}"></iframe>`;
  const parked = frame(site.url('/recaptcha/api2/bframe', 'www.recaptcha.net'), 'position: absolute; top: -9999px');
  Object.assign(site.pages, {
    '/large': large,
    '/framed': frame(site.url('/', 'other.test')).repeat(10),
    '/parked': parked,
    '/recaptcha/api2/bframe': 'A puzzle',
    '/signin': signIn,
    '/moved': (_, response) => response.writeHead(302, { location: '/large' }).end(),
    '/login': large + signIn,
  });
  const pages = {
    'a small page': '/',
    '50,000 elements': '/large',
    'ten cross-site frames': '/framed',
    'a parked reCAPTCHA frame': '/parked',
    'a small sign-in page': '/signin',
    '50,000 elements, reached by a redirect': '/moved',
    '50,000 elements, at /login': '/login',
  };

  const call = async (checkWall) => {
    const { wallChecked } = await lane.script('return page.title()', { checkWall });
    if (wallChecked !== checkWall) throw new Error('the wall check did not run, so the figure would be too low');
  };
  await sample(200, () => call(true));
  const figures = [];
  for (const [name, path] of Object.entries(pages)) {
    await lane.script(`await page.goto('${site.url(path)}')`);
    const [checked, unchecked] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      checked.push(...(await sample(CALLS, () => call(true))));
      unchecked.push(...(await sample(CALLS, () => call(false))));
    }
    figures.push({ name, value: ms(median(checked) - median(unchecked)) });
  }
  return figures;
}
