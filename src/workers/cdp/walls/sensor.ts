import type { WallCheck } from '../../../core/blocked.ts';
import type { Tab } from '../tab.ts';

/** Measures one tab for the marks of a wall. */
export class WallSensor {
  readonly tab: Tab;

  constructor(tab: Tab) {
    this.tab = tab;
  }

  async check(_headless: boolean): Promise<WallCheck> {
    return { wallChecked: false };
  }
}
