import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { BLUE, GREEN, patch, RED, YELLOW } from './handoffs.js';
import { startSite } from './site.js';

export const PASSWORD = 'Correct horse #9';
const CLIENT = { client_id: 'shop', client_secret: randomUUID(), token_endpoint_auth_method: 'client_secret_post' };

const send = (response, html, headers) =>
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${html}`);

/**
 * A shop at `shop.example` that signs people in through oidc-provider at `id.example`, with the code flow and PKCE.
 * The shop's blue button opens the popup. The provider has a yellow password field, then a red button for consent.
 * The shop's orders are green.
 */
export async function startShopWithProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const issuer = `http://id.example:${port}`;
  const shop = await startSite();
  const url = (path) => shop.url(path, 'shop.example');
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [url('/callback')] }],
    cookies: { keys: [randomUUID()], long: { sameSite: 'lax' } },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    features: { devInteractions: { enabled: false } },
  });
  const protocol = provider.callback();
  server.on('request', (request, response) =>
    request.url.startsWith('/interaction/') ? interact(provider, request, response) : protocol(request, response),
  );

  const verifier = randomUUID() + randomUUID();
  const request = { client_id: CLIENT.client_id, redirect_uri: url('/callback') };
  const signInUrl = `${issuer}/auth?${new URLSearchParams({
    ...request,
    response_type: 'code',
    scope: 'openid',
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
  })}`;
  Object.assign(shop.pages, {
    '/login': `<title>Sign in to the shop</title><h1>Sign in</h1><input name="user"><input type="password">
      <button ${patch(BLUE)} onclick="window.open('${signInUrl}', 'id', 'width=480,height=900,top=0')">Use your ID</button>`,
    '/orders'({ headers }, response) {
      const user = headers.cookie?.match(/user=(\w+)/)?.[1];
      if (user) send(response, `<body bgcolor="${GREEN}"><h1>The orders of ${user}</h1>`);
      else response.writeHead(302, { location: '/login' }).end();
    },
    async '/callback'(incoming, response) {
      const code = new URL(incoming.url, issuer).searchParams.get('code');
      const grant = { ...request, client_secret: CLIENT.client_secret, grant_type: 'authorization_code' };
      const body = new URLSearchParams({ ...grant, code, code_verifier: verifier });
      const tokens = await (await fetch(`http://127.0.0.1:${port}/token`, { method: 'POST', body })).json();
      const { sub } = JSON.parse(Buffer.from(tokens.id_token.split('.')[1], 'base64url'));
      const script = `(opener ?? window).location = '/orders'; if (opener) close()`;
      send(response, `<script>${script}</script>`, { 'set-cookie': `user=${sub}; HttpOnly` });
    },
  });
  return {
    url,
    issuer,
    signInUrl,
    close() {
      shop.close();
      server.closeAllConnections();
      server.close();
    },
  };
}

async function interact(provider, request, response) {
  const { prompt, session } = await provider.interactionDetails(request, response);
  const posted = request.method === 'POST' && new URLSearchParams(await text(request));
  if (prompt.name === 'login') {
    if (posted && posted.get('password') === PASSWORD)
      return provider.interactionFinished(request, response, { login: { accountId: 'ann' } });
    const field = `<input type="password" name="password" ${patch(YELLOW)}>`;
    return send(response, `<title>Your ID</title><h1>Sign in as ann</h1><form method="post">${field}</form>`);
  }
  if (!posted)
    return send(response, `<title>Your ID</title><form method="post"><button ${patch(RED)}>Go on</button></form>`);
  const grant = new provider.Grant({ accountId: session.accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope('openid');
  return provider.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
}
