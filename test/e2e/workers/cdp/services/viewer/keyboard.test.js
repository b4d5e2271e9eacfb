import { expect, test } from 'vitest';
import { BLUE, describeViewer, field, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/': `${field(YELLOW)}
    <button ${patch(RED)} onclick="navigator.clipboard.writeText('code 秘密')"></button>
    <input ${patch(BLUE)} onpaste="report('boxes ' + event.clipboardData.getData('text') + value); return false" oninput="report('doubled')">`,
};

describeViewer(pages, ({ on, laneAt, handOver, reports, lastReport }) => {
  on({ headless: test, xvnc: test })('keys, shortcuts, other alphabets and a paste all arrive, in order', async () => {
    const { viewer } = await handOver('/');
    const { keyboard } = viewer.page;
    await viewer.click(YELLOW);
    await keyboard.type('Ab~ "1"!x');
    for (const key of ['Backspace', 'ArrowLeft', 'ArrowLeft', 'Delete', 'End', 'Enter', 'Shift+KeyZ'])
      await keyboard.press(key);
    await lastReport().toBe('Ab~ "1!\nZ');

    await keyboard.press('Control+a');
    await keyboard.type('größe пароль 密码 ok');
    await lastReport().toBe('größe пароль 密码 ok');

    await keyboard.press('Control+a');
    await viewer.paste('pä$$ 日本語 🙂');
    await lastReport().toBe('pä$$ 日本語 🙂');
    expect(viewer.problems).toEqual([]);
  });

  on({ headless: thorough, xvnc: thorough })('F8 takes the keys from the page to the note', async () => {
    const { viewer } = await handOver('/');
    await viewer.click(YELLOW);
    await viewer.page.keyboard.press('F8');
    await viewer.page.keyboard.type('for the agent');
    expect(await viewer.note.inputValue()).toBe('for the agent');
  });

  const everywhere = on({ headless: thorough, xvnc: thorough, sway: thorough });

  everywhere('text from an input method or a dead key arrives', async () => {
    const { viewer } = await handOver('/');
    const { page } = viewer;
    const inputMethod = await page.context().newCDPSession(page);
    await viewer.click(YELLOW);
    for (const [draft, word] of [
      ['にほ', '日本'],
      ['´', 'é'],
    ]) {
      await inputMethod.send('Input.imeSetComposition', { text: draft, selectionStart: 1, selectionEnd: 1 });
      await inputMethod.send('Input.insertText', { text: word });
    }
    await page.keyboard.type('!');
    await lastReport().toBe('日本é!');
  });

  everywhere("text that is copied in the page reaches the person's clipboard", async () => {
    const { viewer } = await handOver('/');
    const { page } = viewer;
    await viewer.clipboard();
    await viewer.click(YELLOW);
    await page.keyboard.type('日本é!');
    await lastReport().toBe('日本é!');
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await expect.poll(viewer.clipboard).toBe('日本é!');
  });

  everywhere("a paste goes to the page's own handler, and is not left on Chrome's clipboard", async () => {
    const { viewer } = await handOver('/');
    await viewer.clipboard();
    await viewer.click(RED);
    await expect.poll(viewer.clipboard).toBe('code 秘密');

    await viewer.click(BLUE);
    await viewer.paste('123456');
    await lastReport().toBe('boxes 123456');
    await viewer.paste('x'.repeat(20_001));
    await viewer.sees('more than 20,000 characters');

    const other = await laneAt('/');
    await other.text('act', { steps: [{ do: 'press', selector: 'textarea', text: 'Control+v' }] });
    await lastReport().toBe('code 秘密');
    expect(reports()).not.toContain('doubled');
  });
});
