// One test file, so that the apps are bundled once and share a browser.
import './tasks.js';
import './agreement.js';
