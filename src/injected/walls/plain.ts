/**
 * A node whose properties are the DOM's own. A form's fields shadow those even in an isolated world, and one named
 * `parentElement` would send a walk round in circles. Runs in the page.
 */
export function plain<Kind extends Node>(node: Kind): Kind {
  const prototype = Object.getPrototypeOf(node);
  if (prototype.constructor.name !== 'HTMLFormElement') return node;
  return new Proxy(node, {
    get(form, name) {
      const value = Reflect.get(prototype, name, form);
      return typeof value === 'function' ? value.bind(form) : value;
    },
  });
}

export type Plain = typeof plain;
