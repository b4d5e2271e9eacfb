// What runs in each document, in an isolated world: it shares the page's DOM, and the page cannot see it. The build
// bundles this file apart, and `World.call` reaches its exports.

export * from './act/index.ts';
export * from './act/secret.ts';
export * from './frames.ts';
export { passwordValues } from './passwords.ts';
export * from './read/index.ts';
export * from './see/index.ts';
export * from './settle/index.ts';
