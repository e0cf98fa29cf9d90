import type { RequestTables } from './migrations/001-requests.ts';

/** Every table. Each is described beside the migration that made it. */
export type Tables = RequestTables;
