export const [RED, GREEN, BLUE, WHITE] = ['255,0,0', '0,255,0', '0,0,255', '255,255,255'];

export async function shoot(shared, page, args) {
  const { content } = await shared.agent.client.callTool({
    name: 'screenshot',
    arguments: { lane: page.id, format: 'png', ...args },
  });
  const [{ text }, image] = content;
  return { text, ...image };
}

/** Has Chrome decode a picture, and gives its size and its colours at `points`. Negative ones count from the far edge. */
export const look = (page, data, points = []) =>
  page.evaluate(`const bitmap = await createImageBitmap(await (await fetch('data:;base64,${data}')).blob());
    const { width, height } = bitmap, pen = new OffscreenCanvas(width, height).getContext('2d');
    pen.drawImage(bitmap, 0, 0);
    const at = ([x, y]) => pen.getImageData((x + width) % width, (y + height) % height, 1, 1).data.slice(0, 3).join();
    ({ size: [width, height], colours: ${JSON.stringify(points)}.map(at) })`);
