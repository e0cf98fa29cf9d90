import { defineSource } from '../../model/source.ts';
import { checkRecording } from './checkRecording.ts';
import { inputSchema } from './inputs.ts';
import { DidactylConnection } from './link/connection.ts';
import { DidactylReducer } from './reducer.ts';

export const didactyl = defineSource({
  inputSchema,
  createReducer: (config, board) => new DidactylReducer(config, board),
  connect: (context) => new DidactylConnection(context),
  excerpt: async (inputs, span) => (await import('./excerpt.ts')).excerpt(inputs, span),
  checkRecording,
});
