import type { Locator } from 'playwright-core';
import { FORM } from './pages.ts';

interface Point {
  x: number;
  y: number;
}

/**
 * Finds the sign-in form by searching a screenshot of the viewer for its button's colour. The form's position cannot
 * be computed, because the scale and the presence of Chrome's toolbar depend on the display.
 */
export async function locateForm(view: Locator, ms: number): Promise<{ username: Point; button: Point }> {
  // The screenshot is decoded in a blank page, because the viewer's content security policy may forbid that.
  const scratchPage = await view.page().context().browser()?.newPage();
  const deadline = performance.now() + ms;
  let last: string | undefined;
  while (scratchPage && performance.now() < deadline) {
    const png = (await view.screenshot({ caret: 'initial' })).toString('base64');
    const [seen, box] = [
      await scratchPage.evaluate(findBar, { png, colour: FORM.buttonColour }),
      await view.boundingBox(),
    ];
    const now = seen && box ? JSON.stringify([seen, box]) : undefined;
    // The button must be in the same place twice, since the first frames may be half drawn or about to be resized.
    if (seen && box && now === last) {
      await scratchPage.close();
      const button = { x: box.x + seen.x, y: box.y + seen.y };
      const scale = seen.width / FORM.width;
      return { button, username: { x: button.x, y: button.y - 2 * FORM.rowHeight * scale } };
    }
    last = now;
  }
  throw new Error('the viewer never showed the sign-in form');
}

/** This runs in a page, and finds the centre and width of the widest solid bar of about that colour. */
async function findBar({ png, colour }: { png: string; colour: readonly number[] }) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
  if (!canvas) return undefined;
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.width, image.height);
  // JPEG shifts every colour a little.
  const matches = (x: number, y: number) =>
    colour.every((value, channel) => Math.abs((data[(y * image.width + x) * 4 + channel] ?? 255) - value) < 24);

  let bar = { left: 0, top: 0, width: 0 };
  for (let y = 0; y < image.height; y++) {
    for (let x = 0, width = 0; x < image.width; x++) {
      width = matches(x, y) ? width + 1 : 0;
      if (width > bar.width) bar = { left: x - width + 1, top: y, width };
    }
  }
  // The height is measured near the left edge, where the button's label does not interrupt the colour.
  const side = bar.left + Math.round(bar.width / 8);
  let [top, bottom] = [bar.top, bar.top];
  while (top > 0 && matches(side, top - 1)) top--;
  while (matches(side, bottom + 1)) bottom++;
  const solid = bar.width >= 30 && bottom - top >= bar.width / 10;
  return solid ? { x: bar.left + bar.width / 2, y: (top + bottom) / 2, width: bar.width } : undefined;
}
