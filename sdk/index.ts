export { connect } from './connect.ts';
export { type ErrorCode, SwarmdeckError } from './error.ts';
export { checkReceipt } from './receipt.ts';
export type * from './types.ts';
