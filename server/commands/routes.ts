import type { FastifyInstance } from 'fastify';
import { commandSchema } from '../../src/sources/graymatter/act/commandApi.ts';
import { asPerson } from '../access/caller.ts';
import type { DecisionService } from '../decisions/service.ts';
import { parseBody } from '../parseInput.ts';
import { type CommandDeps, CommandService } from './service.ts';

export function addCommandRoute(
  app: FastifyInstance,
  base: string,
  deps: CommandDeps & { service: DecisionService },
): void {
  const service = new CommandService(deps);
  deps.service.sendHeldCommandsWith(service);

  app.post(`${base}v1/commands`, ({ caller, body }) =>
    service.send(asPerson(caller, 'approver'), parseBody(commandSchema, body)),
  );
}
