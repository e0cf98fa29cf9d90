import * as v from 'valibot';
import type { Fields } from './json.ts';
import { MAX_EDITED_FILES } from './permission.ts';

/* What an agent sends to `v1/requests` and gets back. The OpenAPI description is made from these. */

export const DEFAULT_TTL_MS = 3_600_000;
const MAX_TTL_MS = 30 * 24 * 3_600_000;
export const MAX_BODY_BYTES = 2 * 1024 * 1024;

function optional<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.NullishSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.nullish(v.pipe(schema, v.description(description)));
}

function line(maxLength: number): v.GenericSchema<string> {
  return v.pipe(v.string(), v.maxLength(maxLength, `Use at most ${maxLength} characters`));
}

const lines = v.pipe(v.array(line(2000)), v.maxLength(50, 'Give at most 50'));

/** The labels are fixed, so that an agent's fact cannot pose as one of the card's own. */
const factsSchema = v.strictObject(
  {
    agent: optional(line(200), 'The agent that asks, where several share a token'),
    host: optional(line(2000), 'The machine that asks'),
    folder: optional(line(5000), 'The working folder'),
    repository: optional(line(2000), 'The repository'),
    branch: optional(line(2000), 'Its branch'),
    commit: optional(line(2000), 'Its commit'),
    tool: optional(line(2000), 'The tool that a coding agent wants to call'),
    session: optional(line(2000), "That agent's session"),
    subagent: optional(line(2000), 'The subagent that calls it'),
    files: optional(
      v.pipe(v.array(line(5000)), v.maxLength(MAX_EDITED_FILES)),
      'The real path of every file that an editing tool would change',
    ),
    prompt: optional(v.string(), "The session's last prompt"),
  },
  unknownOrMissing,
);

/** A misspelt `environment` must not turn a production deploy into an ordinary request. */
export const newRequestSchema = v.strictObject(
  {
    id: optional(
      v.pipe(v.string(), v.regex(/^(?!\.\.?$)[ -~]{1,200}$/, 'Use 1 to 200 ASCII characters')),
      'Makes the call safe to repeat. By default the server chooses one',
    ),
    kind: optional(
      v.picklist(['approval', 'question', 'permission']),
      'A question takes a reply in free text. A permission can also be handed back to the terminal',
    ),
    title: v.pipe(
      line(10_000),
      v.regex(/\S/, 'Say what you ask for'),
      v.description('What is asked'),
    ),
    command: optional(
      v.union([v.string(), v.array(v.string())]),
      'What would run: a command line, or a program and its arguments',
    ),
    environment: optional(line(200), 'Makes it a deploy to this environment'),
    target: optional(line(200), 'The host that it acts on'),
    reason: optional(v.string(), 'Why'),
    links: optional(lines, 'Addresses where the approver can read more'),
    diff: optional(v.string(), 'A unified diff of what would change'),
    data: optional(v.unknown(), 'Anything else. It is shown whole. `proofBundle` attaches a proof'),
    facts: optional(factsSchema, 'Where the request comes from'),
    suggestions: optional(lines, 'Ready-made replies to a question'),
    ttlMs: optional(
      v.pipe(
        v.number(),
        v.minValue(1, 'Give at least 1'),
        v.maxValue(MAX_TTL_MS, 'A request can wait for 30 days at most'),
      ),
      'How long it waits. The default is an hour',
    ),
    salt: optional(line(1000), "A random value, so that the receipt's digest can cover secrets"),
    lease: optional(v.boolean(), 'Withdraws the request if its asker stops waiting for 60 s'),
  },
  unknownOrMissing,
);

export type NewRequest = v.InferOutput<typeof newRequestSchema>;

/** What an approval covers, and a receipt's digest: every field that is set, bar how it is asked. */
export function requestContent(request: Fields): Fields {
  const { id: _id, salt: _salt, ttlMs: _ttlMs, lease: _lease, ...content } = request;
  return Object.fromEntries(Object.entries(content).filter(([, value]) => value != null));
}

export const outcomeSchema = v.object({
  status: v.picklist(['started', 'completed', 'failed']),
  attempt: optional(line(200), 'A random value of the process, which lets it repeat `started`'),
  note: optional(line(2000), 'How it ended'),
  fromTerminal: optional(v.boolean(), 'A permission was given in the terminal, and not here'),
});

export type Outcome = v.InferOutput<typeof outcomeSchema>;

const textOrNull = v.nullable(v.string());

export const requestViewSchema = v.object({
  id: v.string(),
  thread: v.string(),
  title: v.string(),
  state: v.picklist([
    'pending',
    'approved',
    'denied',
    'revoked',
    'violation',
    'proceeded',
    'expired',
    'answered',
    'withdrawn',
    'terminal',
  ]),
  open: v.pipe(v.boolean(), v.description('Whether it is still in the queue')),
  revision: v.string(),
  url: v.pipe(v.string(), v.description("The card's address")),
  approvers: v.array(v.string()),
  decidedBy: textOrNull,
  verified: v.nullable(v.boolean()),
  reason: v.pipe(textOrNull, v.description('A comment, the reason for a refusal, or a reply')),
  receipt: v.pipe(textOrNull, v.description('A compact JWS that states the ruling')),
  outcome: textOrNull,
  alarm: textOrNull,
  salt: v.optional(
    v.pipe(v.string(), v.description('The first salt, if a repeated request gave another')),
  ),
});

export type RequestView = v.InferOutput<typeof requestViewSchema>;

function unknownOrMissing({ expected }: v.StrictObjectIssue): string {
  if (expected === 'Object') return 'Expected an object';
  return expected === 'never' ? 'There is no such field' : 'This is required';
}
