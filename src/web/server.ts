import type { System } from '../actors/system.ts';
import { fault, PillionError } from '../core/fault.ts';

/** Serves the viewer and the statecharts on loopback. */
export class ViewerServer {
  readonly system: System;

  constructor(system: System) {
    this.system = system;
  }

  /** Listens, if it does not yet, and gives the address of the page that a token opens. */
  async url(_token: string): Promise<string> {
    throw new PillionError(fault('VIEWER_FAILED', 'this build has no viewer', 'upgrade Pillion'));
  }
}
