import { describe, expect, test } from 'vitest';
import { useInjectedPage } from '../../../support/injected.js';
import { ARTICLE, inShadow, PASSWORD_FORM } from '../../../support/walls.js';

const open = useInjectedPage();

async function marksOf(html, odds = 'none') {
  const { evaluate } = await open(html);
  return evaluate(`injected.wallMarks('${odds}', { ids: ['wall'], titles: '^denied$' })`);
}

describe("a captcha's frame", () => {
  const inside = (style, more = '') =>
    `<div style="${style}"><iframe style="width:300px;height:80px;${more}"></iframe></div>`;
  async function isVisible(html) {
    const { evaluate } = await open(html);
    await evaluate("injected.noteFrame(document.querySelector('iframe'), 'captcha')");
    return (await evaluate("injected.wallFrame('captcha')")).visible;
  }

  test.each([
    ['below the fold', inside('margin-top:5000px')],
    ['above the fold', `${inside('margin-bottom:5000px')}<script>scrollTo(0, 4000)</script>`],
    ['far down a scrolling box', inside('height:100px;overflow:auto', 'margin-top:900px')],
    ['that escapes a collapsed box', inside('height:0;overflow:hidden', 'position:fixed;top:9px')],
    ['made visible in a hidden box', inside('visibility:hidden', 'visibility:visible')],
    ['in an element with display: contents', inside('display:contents;overflow:hidden')],
    [
      'that has only begun to fade in',
      `<style>@keyframes in { from { opacity: 0 } }</style>${inside('animation:in 9999s')}`,
    ],
  ])('%s is visible', async (_, html) => {
    expect(await isVisible(html)).toBe(true);
  });

  test.each([
    ['of one pixel', inside('', 'width:1px;height:1px')],
    ['not displayed', inside('display:none')],
    ['hidden', inside('visibility:hidden')],
    ['transparent', inside('opacity:0')],
    ['scaled to nothing', inside('transform:scale(0)')],
    ['parked to the left', inside('position:absolute;left:-9999px')],
    ['parked to the right', inside('position:absolute;left:9999px')],
    ['parked above', inside('position:absolute;top:-9999px')],
    ['fixed below the window', inside('position:fixed;top:100%')],
    ['in a collapsed box', inside('height:0;overflow:hidden')],
    ['of which three pixels show', inside('height:3px;overflow:hidden')],
    ['pushed out of its box', inside('position:relative;height:99px;overflow:hidden', 'position:absolute;top:200px')],
    ['clipped', inside('position:absolute;clip:rect(0,0,0,0)')],
    ['clipped by a path', inside('clip-path:inset(50%)')],
    ['in closed details', `<details>${inside('')}</details>`],
  ])('%s is not visible', async (_, html) => {
    expect(await isVisible(html)).toBe(false);
  });
});

describe("a vendor's element in a same-origin frame", () => {
  const framed = (style, frameStyle = '') =>
    `<iframe style="${frameStyle}" srcdoc="<div id=wall style='${style}'>Hold</div>"></iframe>`;

  test.each([
    ['counts', framed(''), ['wall']],
    ['counts where only the frame can scroll to it', framed('margin-top:5000px'), ['wall']],
    ["does not count when fixed below the frame's viewport", framed('position:fixed;top:200px'), []],
    ['does not count when the frame is transparent', framed('', 'opacity:0'), []],
  ])('%s', async (_, html, ids) => {
    expect((await marksOf(html)).ids).toEqual(ids);
  });
});

test('fields are not looked for where no login is possible', async () => {
  expect(await marksOf(PASSWORD_FORM + ARTICLE)).toMatchObject({ fields: [], bare: false });
});

test('fields are found in nested open shadow roots, passwords first', async () => {
  const { fields } = await marksOf(inShadow('open', inShadow('open', PASSWORD_FORM)), 'likely');
  expect(fields).toMatchObject([{ type: 'password', passwords: 1 }, { type: 'text' }]);
});

test('a form whose fields shadow every DOM property is still read', async () => {
  const shadowAll = `<script>
    const form = document.forms[0];
    const names = [];
    for (const name in HTMLFormElement.prototype) names.push(name);
    const fields = [...names, 'constructor', 'shadowRoot'].map((name) => '<input type=hidden name=' + name + '>');
    form.insertAdjacentHTML('beforeend', fields.join(''));
  </script>`;
  const form = '<form id=wall style="position:fixed;overflow:auto;opacity:.9">Sign in <input type=password></form>';
  expect(await marksOf(form + ARTICLE + shadowAll, 'likely')).toMatchObject({
    ids: ['wall'],
    readable: true,
    fields: [{ type: 'password', form: 'Sign in' }],
  });
});
