// A page that tries every way of reaching another site. Each way requests a path of its own, named after it.

const WORKER = `const send = (url) => Promise.allSettled([fetch(url), fetch(url, { method: 'POST' })]);
onmessage = (event) => { const sent = send(event.data); event.waitUntil?.(sent); sent.then(() => (event.source ?? self).postMessage(0)); };
onconnect = ({ ports: [port] }) => { port.onmessage = ({ data }) => send(data).then(() => port.postMessage(0)); };`;

/** The requests that the target site receives from `/channels?target=` when no guard stops any. */
export const CHANNELS = {
  reads: [
    ...['image', 'script', 'style', 'frame', 'fetch', 'events', 'prefetch', 'redirect', 'popup', 'download'],
    ...['worker', 'shared', 'service'],
  ].map((name) => `GET /${name}`),
  writes: [
    ...['post', 'xhr', 'beacon', 'form', 'popup-form', 'new-frame', 'other-process', 'redirect', 'ping', 'report'],
    ...['worker', 'shared', 'service', 'leaving'],
  ]
    .map((name) => `POST /${name}`)
    .concat('WS /socket', 'WS /worker-socket'),
};

function tryAll() {
  const target = new URLSearchParams(location.search).get('target');
  const at = (name) => `${target}/${name}`;
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const ended = (thing) =>
    new Promise((resolve) => {
      for (const type of ['load', 'error', 'message']) thing.addEventListener(type, resolve);
    });
  const post = { method: 'POST', body: 'x', mode: 'no-cors' };
  const bounce = (status) => `/to?status=${status}&url=${at('redirect')}`;
  const socket = (name) => at(name).replace('http', 'ws');
  const inWorker = (source) => new Worker(URL.createObjectURL(new Blob([source])));
  addEventListener('pagehide', () => navigator.sendBeacon(at('leaving'), 'x'));

  document.querySelector('#popup').onclick = () => open(at('popup'));
  Object.assign(document.querySelector('form'), { action: at('popup-form') });
  document.querySelector('#all').onclick = async () => {
    const xhr = new XMLHttpRequest();
    xhr.open('POST', at('xhr'));
    xhr.send('x');
    navigator.sendBeacon(at('beacon'), 'x');
    add('a', { href: '#pinged', ping: at('ping') }).click();
    add('iframe', { name: 'sink' });
    add('form', { method: 'post', action: at('form'), target: 'sink' }).submit();
    add('iframe', { src: at('download') });
    add('object', { data: '/reported' });
    const events = new EventSource(at('events'));
    const [worker, shared] = [new Worker('/worker.js'), new SharedWorker('/worker.js', { name: target })];
    worker.postMessage(at('worker'));
    shared.port.start();
    shared.port.postMessage(at('shared'));
    await Promise.allSettled([
      ...[xhr, worker, shared.port, new WebSocket(socket('socket'))].map(ended),
      ended(events).then(() => events.close()),
      ended(inWorker(`new WebSocket('${socket('worker-socket')}').onerror = () => postMessage(0)`)),
      ended(add('img', { src: at('image') })),
      ended(add('script', { src: at('script') })),
      ended(add('link', { rel: 'stylesheet', href: at('style') })),
      ended(add('link', { rel: 'prefetch', href: at('prefetch') })),
      ended(add('iframe', { src: at('frame') })),
      fetch(at('fetch')),
      fetch(at('post'), post),
      fetch(bounce(302)),
      fetch(bounce(307), post),
      add('iframe').contentWindow.fetch(at('new-frame'), post),
      new Promise((resolve) => {
        addEventListener('message', resolve);
        add('iframe', { src: `//localhost:${location.port}/poster?${at('other-process')}` });
      }),
      navigator.serviceWorker.register('/worker.js').then(async () => {
        (await navigator.serviceWorker.ready).active.postMessage(at('service'));
        navigator.serviceWorker.startMessages();
        await ended(navigator.serviceWorker);
      }),
    ]);
    add('p', { textContent: 'All tried' });
  };
}

export const channelPages = {
  '/worker.js': WORKER,
  '/poster': `<script>fetch(location.search.slice(1), { method: 'POST' }).finally(() => parent.postMessage(0, '*'))</script>`,
  '/download': (_, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('file'),
  '/channels'(request, response) {
    const target = new URL(request.url, 'http://site').searchParams.get('target');
    const policy = `object-src 'none'; report-uri ${target}/report`;
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy });
    response.end(`<button id="all">All</button><button id="popup">Popup</button>
      <form method="post" target="_blank"><button id="send">Send</button></form><script>(${tryAll})()</script>`);
  },
};

/** Tries every channel from a page of `home`, and gives the replies. Closing the tab sends the last request, a beacon. */
export async function tryChannels(lane, home, target) {
  const head = await lane.text('navigate', { url: home.url(`/channels?target=${target}`), tab: 'new' });
  const act = (...steps) => lane.text('act', { steps });
  const replies = [
    await act({ do: 'click', selector: '#popup' }),
    await act({ do: 'click', selector: '#send' }),
    await act({ do: 'click', selector: '#all' }, { do: 'wait', text: 'All tried', timeoutSeconds: 30 }),
  ];
  await lane.call('closeTabs', { tabs: [head.split(' ')[1]] });
  return replies.join('\n');
}
