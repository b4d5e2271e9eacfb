import { crc32, deflateSync } from 'node:zlib';

const [WIDTH, HEIGHT] = [400, 240];

/** A bar chart of values from 0 to 10. */
export function chartPng(values) {
  const slot = WIDTH / values.length;
  const isBar = (x, y) => x % slot > slot / 5 && HEIGHT - y < (values[Math.floor(x / slot)] * HEIGHT) / 10;
  // Each row starts with its filter type, and each pixel is an index into the palette.
  const row = (y) => [0, ...Array.from({ length: WIDTH }, (_, x) => Number(isBar(x, y)))];
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(WIDTH), uint32(HEIGHT), Buffer.from([8, 3, 0, 0, 0])])),
    chunk('PLTE', Buffer.from('f4f1ea2f7d4f', 'hex')),
    chunk('IDAT', deflateSync(Buffer.from(Array.from({ length: HEIGHT }, (_, y) => row(y)).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
