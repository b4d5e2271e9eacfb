export type { ViewerReport as Report } from './subscription.ts';
