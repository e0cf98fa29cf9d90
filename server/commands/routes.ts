import type { FastifyInstance } from 'fastify';
import { commandSchema } from '../../src/sources/graymatter/act/commandApi.ts';
import { asPerson } from '../access/caller.ts';
import { parseBody } from '../parseInput.ts';
import { type CommandDeps, CommandService } from './service.ts';

export function addCommandRoute(app: FastifyInstance, base: string, deps: CommandDeps): void {
  const service = new CommandService(deps);

  app.post(`${base}v1/commands`, ({ caller, body }) =>
    service.send(asPerson(caller, 'approver'), parseBody(commandSchema, body)),
  );
}
