// Small pages that carry the marks of walls, and ways to serve them.

export const PASSWORD_FORM =
  '<form method=post><input name=user><input type=password name=pass><button>Go</button></form>';
export const ARTICLE = `<article>${'<p>The tide came in over the flats, and the birds moved up the shore ahead of it.</p>'.repeat(12)}</article>`;

export const frame = (url, style = 'width:300px;height:80px') => `<iframe src="${url}" style="${style}"></iframe>`;

export const inShadow = (mode, html) => `<div><template shadowrootmode="${mode}">${html}</template></div>`;

export const answer =
  (status, headers, html = '<p>One moment') =>
  (_, response) => {
    response.writeHead(status, { 'content-type': 'text/html', ...headers });
    response.end(html && `<!doctype html>${html}`);
  };

export const redirect = (location) => answer(302, { location }, '');

/** A page that is not answered until `release()`. `asked` settles when the browser has requested it. */
export function held(page) {
  let noteRequest;
  let release;
  const asked = new Promise((resolve) => {
    noteRequest = resolve;
  });
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const handler = (request, response) => {
    noteRequest();
    released.then(() => page(request, response));
  };
  return { handler, asked, release };
}

let pages = 0;

/** Adds a page to a site, under a folder of its own, and gives its address. */
export function publish(site, page, path = '/page', host = undefined) {
  const unique = `/p${++pages}${path}`;
  site.pages[new URL(unique, 'http://site').pathname] = page;
  return site.url(unique, host);
}
