import type { RequestTables } from './migrations/001-requests.ts';
import type { AgentTables } from './migrations/002-agents.ts';
import type { HttpRequestTables } from './migrations/003-http-requests.ts';
import type { OutboxTables } from './migrations/004-outbox.ts';
import type { LogTables } from './migrations/005-log.ts';
import type { StandingTables } from './migrations/006-standing.ts';
import type { PeopleTables } from './migrations/007-people.ts';
import type { BuiltInBusTables } from './migrations/008-built-in-bus.ts';
import type { AuditTables } from './migrations/009-audit.ts';
import type { PushTables } from './migrations/010-push.ts';
import type { ReaderTables } from './migrations/011-deploys-and-readers.ts';
import type { SearchTables } from './migrations/012-event-summaries.ts';

/** Every table. Each is described beside the migration that made it. */
export type Tables = RequestTables &
  AgentTables &
  HttpRequestTables &
  OutboxTables &
  LogTables &
  StandingTables &
  PeopleTables &
  BuiltInBusTables &
  AuditTables &
  PushTables &
  ReaderTables &
  SearchTables;
