import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Prints the demo's progress as numbered steps, each with the MCP calls that it made. */
export class Printer {
  readonly #colour = process.stdout.isTTY && process.stdout.hasColors();
  #steps = 0;

  title(text: string): void {
    console.log(`\n${this.#styled('bold', text)}`);
  }

  step(text: string): void {
    console.log(`\n${this.#styled('bold', `${++this.#steps}.`)} ${text}`);
  }

  call(tool: string, result: string): void {
    console.log(`   ${this.#styled('cyan', tool)} ${this.#styled('dim', `-> ${result}`)}`);
  }

  detail(text: string): void {
    console.log(`   ${text}`);
  }

  /** Prints a highlighted value that the person must copy. */
  field(name: string, value: string): void {
    console.log(`     ${name.padEnd(10)}${this.#styled(['bold', 'yellow'], value)}`);
  }

  #styled(style: Style, text: string): string {
    return this.#colour ? styleText(style, text) : text;
  }
}
