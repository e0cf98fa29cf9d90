import { defineSource } from '../../model/source.ts';
import { fields } from '../../protocol/json.ts';
import { connect } from './connection.ts';
import { inputSchema } from './input.ts';
import { signIn } from './link/signIn.ts';
import { BusReducer } from './reducer.ts';
import { stored } from './stored.ts';

/** GrayMatter SWARM, on a ValkyrAI server or on a plain STOMP broker. */
export const graymatter = defineSource({
  inputSchema,
  createReducer: (config, board) => new BusReducer(config, board),
  connect,
  signIn,
  stored,
});

/**
 * The correlation id of an input that is a bus event. Null for any other input, which was read or
 * made under one person's sign-in and must not be shared.
 */
export function threadOf(input: unknown): string | null {
  const { kind, thread } = fields(input);
  return kind === 'event' && typeof thread === 'string' ? thread : null;
}
