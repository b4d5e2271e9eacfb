/** A finished request as the network log holds it. `fields` and `response` replace the defaults. */
export function exchangeOf({ response, ...fields } = {}) {
  return {
    id: 1,
    tab: 't1',
    type: 'fetch',
    method: 'GET',
    url: 'https://shop.test/cart',
    at: Date.UTC(2031, 2, 9),
    headers: {},
    wire: {},
    ms: 30,
    bytes: 120,
    response:
      response === null
        ? undefined
        : { status: 200, statusText: 'OK', headers: {}, mimeType: 'application/json', waitMs: 20, ...response },
    ...fields,
  };
}
