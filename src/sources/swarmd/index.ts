import { defineSource } from '../../model/source.ts';
import { type Input, inputSchema } from './inputs.ts';
import { DaemonConnection } from './link/connection.ts';
import { DaemonReducer } from './reduce/reducer.ts';
import { stored } from './stored.ts';

/** The Swarm daemon: an event stream resumed by number, and lists that are polled. */
export const swarmd = defineSource<Input, DaemonReducer>({
  inputSchema,
  createReducer: (_config, board) => new DaemonReducer(board),
  connect: (context) => new DaemonConnection(context),
  excerpt: async (inputs, span) => (await import('./excerpt.ts')).excerpt(inputs, span),
  stored,
});
