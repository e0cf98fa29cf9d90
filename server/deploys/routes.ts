import type { FastifyInstance } from 'fastify';
import { asPerson } from '../access/caller.ts';
import type { DecisionRouteDeps } from '../decisions/routes.ts';
import { listDeploys } from './deploys.ts';

export function addDeployRoutes(app: FastifyInstance, deps: DecisionRouteDeps): void {
  const { base, store, service } = deps;

  app.get(`${base}v1/deploys`, ({ caller }) =>
    listDeploys(store, service.readerFor(asPerson(caller))),
  );
}
