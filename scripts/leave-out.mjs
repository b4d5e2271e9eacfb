/** Parts of libraries that Pillion never uses, and that every start would otherwise have to parse. */
const UNUSED = [
  // Commands are sent by name.
  [/chrome-remote-interface[\\/]lib[\\/]protocol\.json$/, 'module.exports = {}'],
  [/zod[\\/]v4[\\/]locales[\\/]index\.js$/, "export { default as en } from './en.js'"],
  // The SDK checks elicitations and structured results with it, and Pillion has neither.
  [/sdk[\\/]dist[\\/]esm[\\/]validation[\\/]ajv-provider\.js$/, 'export class AjvJsonSchemaValidator {}'],
];

export const leaveOutUnused = {
  name: 'leave-out-unused',
  setup(build) {
    for (const [filter, contents] of UNUSED) build.onLoad({ filter }, () => ({ contents, loader: 'js' }));
  },
};
