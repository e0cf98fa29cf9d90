import { decisionOf, type RecordSource } from '../../../decisions/decision.ts';
import type { RequestRecord } from '../../../decisions/record.ts';
import type { Board } from '../../../model/board.ts';
import type { Config } from '../../../model/config.ts';
import {
  type Connection,
  contextOf,
  type OpenSource,
  type SealedReducer,
  type Source,
  seal,
} from '../../../model/source.ts';
import { RecordConnection } from './connection.ts';
import { erasureOf } from './erasure.ts';
import { inputSchema, isRecordInput } from './inputs.ts';
import { RecordReducer } from './records.ts';
import { MergedRows } from './rows.ts';

/**
 * Puts the server's records of requests in place of the rows that a source works out for itself.
 * With no server it follows nothing, and only replays the records in a journal or a recording.
 */
export function withRecords(id: RecordSource, source: Source): Source {
  return {
    ...source,
    open: (config, board) => open(id, source, config, board),
    excerpt: async (inputs, span) => (await import('./excerpt.ts')).excerpt(source, inputs, span),
  };
}

function open(id: RecordSource, source: Source, config: Config, board: Board): OpenSource {
  const rows = new MergedRows(board.decisions);
  const own = source.open(config, { ...board, decisions: rows.own });
  const reducer = new RecordReducer(rows, board.activity);
  const recorded = seal(inputSchema, reducer);
  const partFor = (input: unknown): SealedReducer => (isRecordInput(input) ? recorded : own);

  return {
    replay: (input, arrivedAt) => partFor(input).replay(input, arrivedAt),
    mustKeep: (input) => partFor(input).mustKeep(input),
    bookmark: () => [...own.bookmark(), ...recorded.bookmark()],

    publish(now): void {
      own.publish(now);
      recorded.publish(now);
    },

    connect(host, record): Connection {
      const inner = own.connect(host, record);
      if (config.server === undefined) return inner;

      function onErased(marker: RequestRecord, held: RequestRecord | undefined): void {
        if (held || rows.hasOwnTwin(decisionOf(marker, 0)))
          host.forget?.(erasureOf(marker, held, reducer.inThread(marker.thread), source));
      }

      const context = contextOf(host, reducer, record);
      const server = new RecordConnection({ source: id, context, rows, inner, onErased });

      return {
        act: (action) => server.act(action),
        attend: () => inner.attend?.(),

        wake(): void {
          inner.wake();
          server.wake();
        },

        close(): void {
          inner.close();
          server.close();
        },
      };
    },
  };
}
