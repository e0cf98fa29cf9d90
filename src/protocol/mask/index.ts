export { MAX_JSON_DEPTH } from '../json.ts';
export { findSecrets } from './find.ts';
export { mayHoldSecret } from './hint.ts';
export { countMasks, splitAtMasks } from './marks.ts';
export { createMasker, type Masker, maskJson, maskText } from './masker.ts';
export type { Span } from './span.ts';
