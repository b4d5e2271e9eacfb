import { test } from 'vitest';
import { lackOf } from '../src/actors/display/programs.ts';
import { onDisplay } from './support/handoffs.js';
import { suites } from './viewer/suites.js';

if (lackOf('sway')) test.skip(`the viewer on sway, where ${lackOf('sway')}`);
else onDisplay('sway', suites);
