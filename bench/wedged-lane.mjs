import { median, ratio, sample } from './timing.mjs';

const WARM_UP = 300;
const ROUNDS = 3;
const CALLS = 100;

/** Each script requests `mark` just as it gets stuck, so that timing starts no sooner. */
const WEDGES = {
  'a script that loops': (mark) => `await fetch('${mark}'); while (true);`,
  'a page that loops': (mark) => inPage(mark, 'while (true);'),
  'an open dialog': (mark) => inPage(mark, 'alert("Stuck");'),
  'a navigation that gets no headers': (mark) => `await page.goto('${mark}?silent');`,
};

/** One lane's median call while another is wedged, against its median just before and just after. */
export async function wedgedLane(fixture) {
  const [agent, other] = [await fixture.connect(), await fixture.connect()];
  const lane = await agent.openLane();
  const time = (count) => sample(count, () => lane.readTitle());
  await time(WARM_UP);

  const figures = [];
  let marks = 0;
  for (const [name, source] of Object.entries(WEDGES)) {
    const [usual, wedged] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const faultLane = await other.openLane();
      usual.push(...(await time(CALLS / 2)));
      wedged.push(...(await whileWedged(fixture.site, `/mark-${++marks}`, faultLane, source, () => time(CALLS))));
      await faultLane.call('destroyLane');
      usual.push(...(await time(CALLS / 2)));
    }
    figures.push(ratio(`beside ${name} / usual`, median(wedged), median(usual), 2));
  }
  return figures;
}

async function whileWedged(site, mark, faultLane, source, work) {
  site.pages[mark] = (request, response) => request.url.endsWith('?silent') || response.end();
  const cancel = new AbortController();
  const cameFree = faultLane.script(source(site.url(mark)), {}, { signal: cancel.signal }).then(() => {
    throw new Error('the wedged lane came free too soon');
  });
  try {
    return await Promise.race([site.saw(mark).then(work), cameFree]);
  } finally {
    cancel.abort();
  }
}

function inPage(mark, statement) {
  return `await page.evaluate(() => {
    const request = new XMLHttpRequest();
    request.open('GET', '${mark}', false);
    request.send();
    ${statement}
  });`;
}
