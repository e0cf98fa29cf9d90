import type { GraphTone } from './types.ts';

/** Sets `currentColor`, which caps and edges are painted with. */
export const TONE_CLASSES: Record<GraphTone, string> = {
  frame: 'text-frame',
  'frame-alt': 'text-frame-alt',
  control: 'text-control',
  active: 'text-active',
  good: 'text-good',
  attention: 'text-attention',
  bad: 'text-bad',
  muted: 'text-muted',
};
