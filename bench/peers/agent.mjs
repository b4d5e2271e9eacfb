import { Connection } from './connection.mjs';

/**
 * Stands in for a model: it knows only what replies have shown, and looks again only when it must. A driver's action
 * gives `{page}` if its reply shows the page, `{changes}` if it shows only those, or nothing.
 */
export class Agent {
  connection;
  #server;
  #driver;
  /** The latest whole view, which holds the refs. */
  #page;
  /** What came with the last action, or after it. */
  #outcome;

  static async start(server, sandbox, { defaultTools = false } = {}) {
    const { command, args, env } = server.launch({ ...sandbox.places, client: sandbox.clients++, defaultTools });
    const connection = new Connection(command, args, { cwd: sandbox.places.work, env: { ...sandbox.env, ...env } });
    await connection.open();
    return new Agent(server, connection);
  }

  constructor(server, connection) {
    this.connection = connection;
    this.#server = server;
    this.#driver = server.drive(connection);
  }

  async go(url) {
    this.#page = undefined;
    this.#note(await this.#driver.go(url));
  }

  async look() {
    this.#note({ page: await this.#driver.snapshot() });
  }

  /** What the last reply showed of the page, or else one snapshot, taken at once. */
  async outcome() {
    if (!this.#outcome) await this.look();
    return this.#outcome();
  }

  async find(role, name) {
    const known = () => this.#page && this.#server.find(this.#page(), role, name);
    const ref = known() ?? (await this.look().then(known));
    if (!ref) throw new Error(`the snapshot shows no ${role} named "${name}"`);
    return ref;
  }

  async click(role, name) {
    this.#note(await this.#driver.click(await this.find(role, name)));
  }

  /** Sets the fields and presses the button, in the fewest calls that the server allows. */
  async fillForm(fields, button) {
    const found = [];
    for (const field of fields) found.push({ ...field, ref: await this.find(field.role, field.name) });
    this.#note(await this.#driver.fillForm(found, await this.find('button', button)));
  }

  async waitFor(text) {
    this.#note(await this.#driver.waitFor(text));
  }

  evaluate(expression) {
    this.#outcome = undefined;
    return this.#driver.evaluate(expression);
  }

  screenshot() {
    return this.#driver.screenshot();
  }

  /** A view that lies in a file comes as a function, and costs its tokens only if it is read. */
  #note({ page, changes } = {}) {
    const view = page ?? changes;
    let text;
    this.#outcome = view && (() => (text ??= typeof view === 'function' ? view() : view));
    if (page) this.#page = this.#outcome;
  }
}
