// Measurements of pages, as the wall check would make them, for tests that need no browser.

export const HOME = 'https://shop.example/';
export const field = (more) => ({ type: 'text', autocomplete: '', names: '', form: '', passwords: 0, ...more });
export const PASSWORD = field({ type: 'password', passwords: 1 });

export function page({ url = HOME, ...more } = {}) {
  return {
    url,
    from: url,
    failed: false,
    title: '',
    heading: '',
    ids: [],
    frames: [],
    fields: [],
    readable: false,
    bare: false,
    ...more,
  };
}
