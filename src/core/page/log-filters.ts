/** Console levels, the most severe first. */
export const LEVELS = ['error', 'warning', 'info', 'debug'] as const;
export type Level = (typeof LEVELS)[number];

export const TRAFFIC_TYPES = [
  'document',
  'fetch',
  'xhr',
  'script',
  'stylesheet',
  'image',
  'font',
  'media',
  'websocket',
  'other',
  'failed',
] as const;

export interface TrafficFilter {
  match?: string;
  type?: (typeof TRAFFIC_TYPES)[number];
}
