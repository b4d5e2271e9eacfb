import { EventEmitter, once } from 'node:events';
import { GREEN, patch, YELLOW } from './handoffs.js';
import { startSite } from './site.js';

const STORE = `<script>
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  function openDatabase(name = 'auth', version = 1, upgrade = (database) => database.createObjectStore('tokens')) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => upgrade(request.result, request.transaction);
    return done(request).then((database) => Object.assign(database, { onversionchange: () => database.close() }));
  }
  async function change(database, store, work) {
    const transaction = database.transaction(store, 'readwrite');
    work(transaction.objectStore(store));
    await done(transaction);
  }
  const get = (database, store, key) => done(database.transaction(store).objectStore(store).get(key));
  async function signIn(token) {
    await fetch('/session?token=' + token);
    localStorage.token = token;
    await change(await openDatabase(), 'tokens', (store) => store.put({ token }, 'user'));
  }
  async function signOut() {
    await fetch('/session');
    localStorage.removeItem('token');
    await change(await openDatabase(), 'tokens', (store) => store.delete('user'));
  }
  async function tokens(cookie) {
    const local = localStorage.token ?? null;
    const record = await get(await openDatabase(), 'tokens', 'user');
    return { cookie, localStorage: local, indexedDB: record?.token ?? null };
  }
</script>`;

/** What `tokensIn` gives for a lane that has this token in all three places, or none. */
export const everywhere = (token = null) => ({ cookie: token, localStorage: token, indexedDB: token });

/**
 * A site that keeps its login in a cookie, in localStorage and in IndexedDB. Its pages run the code that a test gives
 * them as they load, so a lane needs neither `script` nor `evaluate`. At `/sign-in`, a person presses the yellow button.
 */
export async function startLoginSite(pages = {}) {
  const [results, sources] = [new EventEmitter(), []];
  const site = await startSite({
    ...pages,
    '/sign-in': `${STORE}<button ${patch(YELLOW)}
      onclick="signIn('made-by-the-person').then(() => style.background = '${GREEN}')">Sign in</button>`,
    '/session'({ url }, response) {
      const token = url.split('=')[1];
      response.writeHead(200, { 'set-cookie': `token=${token ?? '; Max-Age=0'}; HttpOnly` }).end();
    },
    '/run'({ url, headers }, response) {
      const id = url.split('?')[1];
      const cookie = JSON.stringify(/token=([^;]+)/.exec(headers.cookie)?.[1] ?? null);
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`Running${STORE}<script>
        (async (cookie) => { ${sources[id]} })(${cookie}).catch((error) => 'failed: ' + error)
          .then((result) => fetch('/result?' + new URLSearchParams({ id: ${id}, json: JSON.stringify(result ?? null) })));
      </script>`);
    },
    '/result'({ url }, response) {
      const { id, json } = Object.fromEntries(new URL(url, 'http://site').searchParams);
      response.end();
      results.emit(id, JSON.parse(json));
    },
  });

  /** The path of a page that runs this code, and a promise of what that returns. */
  function pageFor(source) {
    const id = String(sources.push(source) - 1);
    return { path: `/run?${id}`, result: once(results, id).then(([value]) => value) };
  }
  async function run(lane, source, host) {
    const { path, result } = pageFor(source);
    const report = await lane.open(site.url(path, host));
    return { report, result: await result };
  }
  const result = async (...call) => (await run(...call)).result;
  return {
    ...site,
    pageFor,
    run,
    result,
    signIn: (lane, token, host) => result(lane, `await signIn('${token}')`, host),
    tokensIn: (lane, host) => result(lane, 'return tokens(cookie)', host),
  };
}
