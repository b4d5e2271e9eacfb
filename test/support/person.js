/** Opens a viewer's link in the person's browser, and gives ways to use it. `problems` gathers the page's errors. */
export async function openViewer(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1660, height: 940 }, ...options });
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
  const response = await page.goto(url);
  const screen = page.getByRole('application', { name: 'Browser', exact: true });
  const button = (name) => page.getByRole('button', { name, exact: true });

  /** Waits until a patch of this colour is in the picture, and gives the middle of that patch. */
  async function findAtAnySize(colour) {
    return (await page.waitForFunction(middleOfPatch, colour, { polling: 50 })).jsonValue();
  }

  /** The same, once the picture has taken the viewer's size. */
  async function find(colour) {
    await screen.waitFor();
    await page.waitForFunction(isFitted, undefined, { polling: 50 });
    return findAtAnySize(colour);
  }

  return {
    page,
    response,
    problems,
    screen,
    button,
    find,
    findAtAnySize,
    /** The size of the picture, in the device's pixels. */
    pixels: () =>
      screen
        .locator('canvas')
        .first()
        .evaluate(({ width, height }) => [width, height]),
    question: page.getByRole('dialog'),
    field: (name) => page.getByLabel(name, { exact: true }),
    origin: () => page.locator('#origin').textContent(),
    async clipboard() {
      await context.grantPermissions(['clipboard-read', 'clipboard-write']);
      return page.evaluate(() => navigator.clipboard.readText());
    },
    shows: async (colour) => Boolean(await page.evaluate(middleOfPatch, colour)),
    /** Whether a strip of the picture that begins at this place is all one colour. */
    isBlank: (x, y) =>
      screen
        .locator('canvas')
        .first()
        .evaluate(
          (canvas, [x, y]) => {
            const box = canvas.getBoundingClientRect();
            const { data } = canvas.getContext('2d').getImageData(x - box.x, y - box.y, 60, 12);
            return data.every((part, index) => Math.abs(part - data[index % 4]) < 12);
          },
          [x, y],
        ),
    note: page.getByRole('textbox', { name: 'Note', exact: true }),
    click: async (colour, options) => page.mouse.click(...(await find(colour)), options),
    /** Waits until the statecharts show this state as active. */
    lit: (state) => page.locator(`[data-state="${state}"][data-active="true"]`).waitFor({ state: 'attached' }),
    async finish() {
      await button('Done').click();
      await page.locator('[data-phase=over]').waitFor();
    },
    sees: (text) => page.getByText(text).first().waitFor(),
    /** Pastes as a person does, through their own browser's clipboard. */
    async paste(text) {
      await context.grantPermissions(['clipboard-read', 'clipboard-write']);
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await page.keyboard.press('Control+v');
    },
  };
}

/** Runs in the viewer. Under `pillion show`, a screencast of an agent's tab keeps that tab's size. */
export function isFitted() {
  const holder = document.querySelector('[role=application]');
  const canvas = holder.querySelector('canvas');
  const { kind, screen } = document.body.dataset;
  if (canvas?.dataset.outdated) return false;
  if (kind === 'claim' && screen === 'screencast') return true;
  const fits = (pixels, side) => Math.abs(pixels / devicePixelRatio - side) < 2;
  // The viewer's header grows once it has connected, so a screencast is resized twice. VNC has a cropped tab strip.
  return fits(canvas?.width, holder.clientWidth) && (screen === 'vnc' || fits(canvas.height, holder.clientHeight));
}

/** Runs in the viewer. It allows for JPEG's shifts of colour, and ignores a few stray pixels. */
export function middleOfPatch(colour) {
  const canvas = document.querySelector('[role=application] canvas');
  if (!canvas?.width || !canvas.checkVisibility({ visibilityProperty: true })) return false;
  const wanted = [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
  const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let [count, sumX, sumY] = [0, 0, 0];
  for (let y = 0; y < height; y += 4) {
    for (let x = 0; x < width; x += 4) {
      if (wanted.some((part, index) => Math.abs(part - data[(y * width + x) * 4 + index]) > 12)) continue;
      [count, sumX, sumY] = [count + 1, sumX + x, sumY + y];
    }
  }
  const box = canvas.getBoundingClientRect();
  return count > 50 && [box.x + (sumX / count / width) * box.width, box.y + (sumY / count / height) * box.height];
}
