import { sharePillion } from '../support/shared.js';
import { widgetPages } from './pages.js';

export const shared = sharePillion(widgetPages());
