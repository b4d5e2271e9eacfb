import * as company from './company.js';
import * as devices from './devices.js';
import * as input from './input.js';
import * as login from './login.js';

/** What a person does on every display. */
export const suites = [devices, company, login, input];
