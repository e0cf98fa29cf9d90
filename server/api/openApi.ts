import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import manifest from '../../package.json' with { type: 'json' };
import { ballotSchema } from '../../src/decisions/api.ts';
import {
  newRequestSchema,
  outcomeSchema,
  requestViewSchema,
} from '../../src/protocol/httpRequest.ts';
import { PROTOCOL, VERSION } from '../../src/sources/graymatter/decode/current.ts';

interface Operation {
  operationId: string;
  summary: string;
  body?: v.GenericSchema;
  reply?: v.GenericSchema;
  /** What each status means. */
  statuses: Record<number, string>;
  parameters?: object[];
  forPeople?: true;
}

const errorSchema = v.object({ error: v.string() });

/** The bus's own decoder validates events. A test holds this description to what it accepts. */
const eventSchema = v.looseObject({
  protocol: v.literal(PROTOCOL),
  version: v.literal(VERSION),
  eventId: v.pipe(v.string(), v.description('Unique. An id that is sent again is stored once')),
  type: v.pipe(v.string(), v.description('Such as swarm.task.started')),
  timestamp: v.pipe(v.string(), v.isoTimestamp()),
  source: v.looseObject({ agentId: v.string(), instanceId: v.optional(v.string()) }),
  payload: v.looseObject({ action: v.optional(v.string()), data: v.optional(v.unknown()) }),
  correlationId: v.pipe(v.string(), v.description('The thread or task')),
  parentEventId: v.nullish(v.string()),
  ttlMs: v.optional(v.number()),
});

const ID = { name: 'id', in: 'path', required: true, schema: { type: 'string' } };

const WAIT = {
  name: 'wait',
  in: 'query',
  description: 'Holds the reply for up to this many seconds, 55 at most, while it is pending',
  schema: { type: 'number', minimum: 0 },
};

const NOT_YOURS = 'This token has no such request';

const REFUSALS = {
  400: 'The input is not valid. The error names the field',
  401: 'The token or key is not valid',
  413: 'The body is too large',
  429: 'The token has made too many calls, or has too many open requests',
  503: 'It could not be stored, and may be sent again',
};

const PATHS: Record<string, Record<string, Operation>> = {
  '/v1/requests': {
    post: {
      operationId: 'ask',
      summary: 'Ask for an approval or an answer',
      body: newRequestSchema,
      reply: requestViewSchema,
      statuses: {
        200: 'This token has already made this request',
        201: 'The request is stored',
        409: 'The id belongs to another request',
      },
    },
  },
  '/v1/requests/{id}': {
    get: {
      operationId: 'read',
      summary: 'Read a request, or wait for its answer',
      parameters: [ID, WAIT],
      reply: requestViewSchema,
      statuses: { 200: 'The request', 404: NOT_YOURS },
    },
    delete: {
      operationId: 'withdraw',
      summary: 'Withdraw a request',
      parameters: [ID],
      reply: requestViewSchema,
      statuses: { 200: 'It is withdrawn', 404: NOT_YOURS, 409: 'It is already settled' },
    },
  },
  '/v1/requests/{id}/outcome': {
    post: {
      operationId: 'report',
      summary: 'Claim the one run that an approval covers, or say how it ended',
      parameters: [ID],
      body: outcomeSchema,
      reply: requestViewSchema,
      statuses: { 200: 'Recorded. After `started`, go ahead', 404: NOT_YOURS, 409: 'Do not run' },
    },
  },
  '/v1/events': {
    post: {
      operationId: 'publish',
      summary: 'Publish one SWARM event, or an array of them, on the built-in bus',
      body: v.union([eventSchema, v.array(eventSchema)]),
      reply: v.object({ accepted: v.number() }),
      statuses: { 202: 'All are stored', 403: 'It claims to be from someone else' },
    },
  },
  '/v1/requests/{id}/votes': {
    post: {
      operationId: 'vote',
      summary: 'Answer a request, as a person',
      forPeople: true,
      parameters: [ID],
      body: ballotSchema,
      reply: requestViewSchema,
      statuses: {
        200: 'The vote is stored',
        403: 'This person may not give this answer',
        409: 'It is settled, or the revision is wrong',
      },
    },
  },
};

/** The OpenAPI description of the routes for agents, from the schemas that validate them. */
export function describeApi(base: string): object {
  return {
    openapi: '3.1.0',
    info: { title: 'Swarmdeck', version: manifest.version },
    servers: [{ url: base.replace(/(.)\/$/, '$1') }],
    paths: mapValues(PATHS, (methods) => mapValues(methods, describe)),
    components: {
      securitySchemes: {
        agentToken: { type: 'http', scheme: 'bearer' },
        accessKey: { type: 'apiKey', in: 'query', name: 'key' },
      },
    },
  };
}

function describe({ body, reply, statuses, forPeople, ...operation }: Operation): object {
  return {
    ...operation,
    security: [forPeople ? { accessKey: [] } : { agentToken: [] }],
    requestBody: body && { required: true, content: contentOf(body) },
    responses: mapValues<string, object>({ ...statuses, ...REFUSALS }, (description, status) => {
      const schema = Number(status) < 400 ? reply : errorSchema;
      return { description, content: schema && contentOf(schema) };
    }),
  };
}

function contentOf(validator: v.GenericSchema): object {
  // Trimming and the like have no form in JSON Schema, and are left out.
  const { $schema: _dialect, ...schema } = toJsonSchema(validator, {
    target: 'draft-2020-12',
    errorMode: 'ignore',
  });

  return { 'application/json': { schema } };
}

function mapValues<From, To>(
  object: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, change(value, key)]),
  );
}
