import { defineSource, type Source } from '../../model/source.ts';
import { connect } from './connection.ts';
import type { OpenRequests } from './decisions/pageRequests.ts';
import { inputSchema } from './input.ts';
import { BusReducer } from './reducer.ts';
import { stored } from './stored.ts';

export function busSource(openRequests: OpenRequests): Source {
  return defineSource({
    inputSchema,
    createReducer: (config, board) => new BusReducer(config, board, openRequests),
    connect,
    signIn: async (...account) => (await import('./link/signIn.ts')).signIn(...account),
    excerpt: async (inputs, span) => (await import('./excerpt.ts')).excerpt(inputs, span),
    stored,
  });
}
