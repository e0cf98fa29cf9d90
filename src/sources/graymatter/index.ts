import { defineSource } from '../../model/source.ts';
import { connect } from './connection.ts';
import { inputSchema } from './input.ts';
import { BusReducer } from './reducer.ts';
import { stored } from './stored.ts';

/** GrayMatter SWARM, on a ValkyrAI server or on a plain STOMP broker. */
export const graymatter = defineSource({
  inputSchema,
  createReducer: (config, board) => new BusReducer(config, board),
  connect,
  signIn: async (...account) => (await import('./link/signIn.ts')).signIn(...account),
  stored,
});
