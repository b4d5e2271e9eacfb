import { expect, test } from 'vitest';
import { reuseTab } from '../../support/pages.js';
import { sharePillion } from '../../support/shared.js';

const load = reuseTab(sharePillion({}));
const HALF = '<mfrac><mn>1</mn><mn>2</mn></mfrac>';

test('formulas are written as they are typed', async () => {
  const formulas = {
    '1/2': HALF,
    '2 1/2': `<mn>2</mn>${HALF}`,
    '10^3': '<msup><mn>10</mn><mn>3</mn></msup>',
    '(a+b)/sqrt(c)': '<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><msqrt><mi>c</mi></msqrt></mfrac>',
    'x_i^(n+1) y': '<msubsup><mi>x</mi><mi>i</mi><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msubsup><mi>y</mi>',
    '[1, 2; 3, 4]':
      '<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable>',
    z: '<semantics><mi>z</mi><annotation>source</annotation></semantics><mtext style="opacity:0">unseen</mtext>',
  };
  const html = Object.values(formulas).map((formula) => `<p><math>${formula}</math></p>`);
  expect((await (await load(html.join(''))).read()).split('\n\n')).toEqual(Object.keys(formulas));
});

test('a formula that is drawn with positioned glyphs is read from the MathML beside them', async () => {
  const unseen = 'position:absolute;width:1px;height:1px;overflow:hidden';
  const page = await load(
    `<p>Take <span><span style="${unseen}"><math>${HALF}</math></span><span aria-hidden="true">21</span></span></p>`,
  );
  expect(await page.read()).toBe('Take 1/2');
});
