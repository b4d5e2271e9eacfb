/** An expected failure of the demo. Its message is printed after "The demo did not finish:". */
export class DemoError extends Error {}
