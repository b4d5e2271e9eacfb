import { onDisplay } from './support/handoffs.js';
import { suites } from './viewer/suites.js';

onDisplay('xvnc', suites);
