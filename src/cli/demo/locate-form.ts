import type { Locator } from 'playwright-core';
import { findBar } from './find-bar.page.ts';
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
