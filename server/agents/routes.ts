import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import type { Config } from '../../src/model/config.ts';
import { proofOfToken } from '../../src/protocol/agentToken.ts';
import { asAgent, asPerson } from '../access/caller.ts';
import { parseBody, parseInput } from '../parseInput.ts';
import { type AgentTokens, newAgentSchema } from './tokens.ts';

const nonceSchema = v.object({ nonce: v.pipe(v.string(), v.maxLength(128)) });

/** The routes by which admins manage tokens, and by which an agent checks its own. */
export function addTokenRoutes(
  app: FastifyInstance,
  base: string,
  tokens: AgentTokens,
  config: Config,
): void {
  app.get(`${base}v1/agent-tokens`, async ({ caller }) => {
    asPerson(caller, 'admin');
    return { items: await tokens.list() };
  });

  app.post(`${base}v1/agent-tokens`, async ({ caller, body }, reply) => {
    const admin = asPerson(caller, 'admin');
    return reply.code(201).send(await tokens.add(parseBody(newAgentSchema, body), admin.name));
  });

  app.delete<{ Params: { name: string } }>(
    `${base}v1/agent-tokens/:name`,
    async ({ caller, params }) => {
      await tokens.remove(params.name, asPerson(caller, 'admin').name);

      return { name: params.name, removed: true };
    },
  );

  app.get(`${base}v1/whoami`, { config: { forAgents: true } }, async ({ caller }) => {
    const { name, owner } = asAgent(caller);

    return {
      name,
      owner,
      time: new Date().toISOString(),
      hasBus: config.graymatter?.profile === 'built-in',
      nonProduction: config.guardrails.nonProduction,
    };
  });

  app.get(`${base}v1/local-proof`, { config: { isPublic: true } }, async ({ query }) => ({
    proof: proofOfToken(tokens.localToken, parseInput(nonceSchema, query).nonce),
  }));
}
