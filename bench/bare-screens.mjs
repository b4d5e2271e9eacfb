import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { build } from 'esbuild';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { root } from '../scripts/bundling.mjs';

// Minimal pages that show a screen and forward keys. They are the baseline for the viewer's latency.

const SOCKET = 'location.href.replace("http", "ws")';

/** Plain noVNC, connected to a display's VNC socket. */
export async function bareVnc(vncSocket) {
  const contents = `import Rfb from '@novnc/novnc'; new Rfb(document.body, ${SOCKET});`;
  const bundling = { stdin: { contents, resolveDir: root }, bundle: true, format: 'esm', minify: true, write: false };
  return serve((await build(bundling)).outputFiles[0].text, (socket) => {
    const [viewer, display] = [createWebSocketStream(socket), connect(vncSocket)];
    viewer.pipe(display).pipe(viewer);
    viewer.on('error', () => display.destroy());
    display.on('error', () => viewer.destroy());
  });
}

/** A Playwright page's screencast, drawn on a canvas. */
export async function bareScreencast(page) {
  const session = await page.context().newCDPSession(page);
  const script = `const socket = new WebSocket(${SOCKET});
    const canvas = document.body.appendChild(document.createElement('canvas'));
    socket.onmessage = async ({ data }) => {
      const picture = await createImageBitmap(data);
      if (canvas.width !== picture.width) Object.assign(canvas, { width: picture.width, height: picture.height });
      canvas.getContext('2d').drawImage(picture, 0, 0);
    };
    onkeydown = ({ key }) => socket.send(key);`;
  return serve(script, (socket) => {
    socket.on('message', (key) => session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: String(key) }));
    session.on('Page.screencastFrame', ({ data, sessionId }) => {
      socket.send(Buffer.from(data, 'base64'));
      session.send('Page.screencastFrameAck', { sessionId }).catch(() => socket.close());
    });
    void session.send('Page.startScreencast', { format: 'jpeg', quality: 85 });
  });
}

async function serve(script, onSocket) {
  const server = createServer(({ url }, response) => {
    response.setHeader('content-type', url === '/' ? 'text/html' : 'text/javascript');
    response.end(url === '/' ? '<body style="height: 100vh"><script type="module" src="page.js"></script>' : script);
  });
  new WebSocketServer({ server }).on('connection', onSocket);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
