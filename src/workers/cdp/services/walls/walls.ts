import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { WallSensor } from './sensor.ts';

/** Gives each tab a wall sensor from the moment that it opens, because a wall is judged partly by how a page was reached. */
export class Walls {
  readonly #sensors = new WeakMap<Tab, WallSensor>();
  readonly #headless: boolean;

  constructor(tabs: Tabs, headless: boolean) {
    this.#headless = headless;
    tabs.on('opened', (tab) => this.of(tab));
  }

  of(tab: Tab): WallSensor {
    const sensor = this.#sensors.get(tab) ?? new WallSensor(tab, this.#headless, tab.opener && this.of(tab.opener));
    this.#sensors.set(tab, sensor);
    return sensor;
  }
}
