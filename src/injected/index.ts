// What runs in each document, in an isolated world: it shares the page's DOM, and the page cannot see it. The build
// bundles this file apart, and `World.call` reaches its exports.

export * from './frames.ts';
export * from './input/index.ts';
export * from './input/secret.ts';
export { passwordValues } from './passwords.ts';
export * from './reading/index.ts';
export * from './settling/index.ts';
export * from './snapshot/index.ts';
