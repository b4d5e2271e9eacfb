import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';
import { dial } from '../../../../../support/viewer-socket.js';

const shared = sharePillion(
  {
    '/counter': `<h1 id="n"></h1><script>
      let count = 0;
      window.animate = () => (n.textContent = ++count) < 30 ? requestAnimationFrame(animate) : fetch('/finished');
      onkeydown = animate;
    </script>`,
    // Noise does not compress, so one frame of this page outweighs all else that the supervisor reads during a call.
    '/noise': `<h1 id="n">0</h1><canvas id="noise" width="1200" height="600"></canvas><script>
      const image = new ImageData(1200, 600);
      image.data.forEach((_, index) => (image.data[index] = Math.random() * 256));
      noise.getContext('2d').putImageData(image, 0, 0);
    </script>`,
  },
  { PILLION_DISPLAY: 'xvnc' },
);

test('a viewer that has not painted gets no more frames, and then the newest', async () => {
  const lane = await shared.laneAt('/counter');
  const viewer = await dial(`${(await lane.call('showBrowser')).url}socket?device=narrow`);
  await expect.poll(() => viewer.frames.length).toBe(1);
  viewer.send({ type: 'key', down: true, key: 'a', code: 'KeyA', keyCode: 65, modifiers: 0 });
  await shared.site.saw('/finished');
  await viewer.flush();
  expect(viewer.frames).toHaveLength(1);
  viewer.send({ type: 'painted' });
  await expect.poll(() => viewer.frames.length).toBe(2);
  expect(viewer.frames[1].equals(viewer.frames[0])).toBe(false);
});

thorough('frames come from Chrome only while a viewer is connected', async () => {
  const { pillion } = shared;
  const lane = await shared.laneAt('/noise');
  const { supervisor } = (await pillion.status()).pids;
  const bytesRead = () => Number(fs.readFileSync(`/proc/${supervisor}/io`, 'utf8').match(/rchar: (\d+)/)[1]);
  const expression = `async () => {
    for (let frame = 0; frame < 15; frame++) n.textContent = await new Promise((next) => setTimeout(() => requestAnimationFrame(next), 40));
  }`;
  const bytesReadWhileAnimating = async () => {
    const before = bytesRead();
    await lane.call('evaluate', { expression });
    return bytesRead() - before;
  };
  const { stdout: url } = await pillion.cli('show');
  onTestFinished(() => pillion.cli('hide'));
  // The first request and the first `evaluate` make the supervisor read its own code.
  await Promise.all([fetch(url), lane.call('evaluate', { expression: '0' })]);
  const unwatched = await bytesReadWhileAnimating();

  const viewer = await dial(`${url}socket?device=narrow`);
  // The viewer opens on a blank tab of the person's own.
  await expect.poll(() => viewer.frames.length).toBe(1);
  viewer.send({ type: 'pick', tab: (await lane.call('listTabs'))[0].tab });
  viewer.send({ type: 'painted' });
  await expect.poll(() => viewer.frames.length).toBe(2);
  const frame = viewer.frames[1].length;
  expect(unwatched).toBeLessThan(frame);
  expect(await bytesReadWhileAnimating()).toBeGreaterThan(3 * frame);

  viewer.socket.close();
  await viewer.closed;
  // The answer to this call follows any frame that was already on its way from Chrome.
  await lane.call('evaluate', { expression: '0' });
  expect(await bytesReadWhileAnimating()).toBeLessThan(frame);
});
