/** Colours that report a state. Never the only sign of it: a word and a shape go with each. */
export type Tone = 'active' | 'good' | 'attention' | 'bad' | 'muted';

/** Colours that are decoration or structure. */
export type Hue = 'frame' | 'frame-alt' | 'control';

export const TEXT_COLOUR: Record<Tone | Hue | 'text', string> = {
  active: 'text-active',
  good: 'text-good',
  attention: 'text-attention',
  bad: 'text-bad',
  muted: 'text-muted',
  frame: 'text-frame',
  'frame-alt': 'text-frame-alt',
  control: 'text-control',
  text: 'text-text',
};

export const FILL_COLOUR: Record<Tone | Hue, string> = {
  active: 'bg-active',
  good: 'bg-good',
  attention: 'bg-attention',
  bad: 'bg-bad',
  muted: 'bg-muted',
  frame: 'bg-frame',
  'frame-alt': 'bg-frame-alt',
  control: 'bg-control',
};
