import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BLUE, describeViewer, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/': `<script>var reportFiles = async (how, files) =>
      report([how, ...await Promise.all([...files].map(async (file) => file.name + '=' + await file.text()))].join(' '))</script>
    <button ${patch(YELLOW)} onclick="input.click()"></button>
    <input id="input" type="file" hidden onchange="reportFiles('input', files)">
    <div ${patch(BLUE)} ondragover="return false" ondrop="reportFiles('zone', event.dataTransfer.files); return false"></div>
    <div ${patch(RED)}></div>`,
};

describeViewer(pages, ({ on, shared, handOver, value, lastReport }) => {
  const writeFiles = () =>
    ['Paß 1.txt', 'two.txt'].map((name, index) => {
      const file = path.join(shared.pillion.folder, name);
      fs.writeFileSync(file, `file${index}`);
      return file;
    });

  on({ headless: test, xvnc: thorough })('a chosen file reaches the page, and lasts until the lane ends', async () => {
    const { lane, viewer } = await handOver('/');
    const [chooser] = await Promise.all([viewer.page.waitForEvent('filechooser'), viewer.click(YELLOW)]);
    expect(chooser.isMultiple()).toBe(false);
    await chooser.setFiles(writeFiles()[0]);
    await lastReport().toBe('input Paß 1.txt=file0');
    await viewer.question.waitFor({ state: 'hidden' });

    await viewer.finish();
    expect(await value(lane, 'input.files[0].text()')).toBe('file0');
    await lane.call('destroyLane');
    await expect.poll(() => fs.readdirSync(path.join(shared.pillion.env.PILLION_STATE, 'uploads'))).toEqual([]);
  });

  async function handOverForDrops() {
    const { viewer } = await handOver('/');
    const files = writeFiles();
    const session = await viewer.page.context().newCDPSession(viewer.page);
    const dropOn = async (colour, files) => {
      const [x, y] = await viewer.find(colour);
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', { type, x, y, data });
    };
    return { viewer, files, dropOn };
  }

  on({ headless: thorough, xvnc: thorough })('dropped files go to a drop zone, else to the only input', async () => {
    const { viewer, files, dropOn } = await handOverForDrops();
    await dropOn(BLUE, files);
    await lastReport().toBe('zone Paß 1.txt=file0 two.txt=file1');
    await dropOn(RED, files);
    await viewer.sees('only one file');
    await dropOn(RED, [files[1]]);
    await lastReport().toBe('input two.txt=file1');
  });

  on({ headless: thorough })('a file that is too large is refused in the viewer', async () => {
    const { viewer, files, dropOn } = await handOverForDrops();
    fs.truncateSync(files[0], 100_000_001);
    await dropOn(RED, [files[0]]);
    await viewer.sees('larger than 100 MB');
  });
});
