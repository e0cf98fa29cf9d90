import { exhibitsOf } from '../../src/decisions/exhibits.ts';
import type { RequestDraft } from '../../src/decisions/lifecycle.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import type { Choice, RequestCard } from '../../src/model/decision.ts';
import { keyOf, knownFacts } from '../../src/model/item.ts';
import { sessionRoute } from '../../src/model/session.ts';
import { DEFAULT_TTL_MS, type NewRequest, requestContent } from '../../src/protocol/httpRequest.ts';
import {
  type Fields,
  fields,
  isFields,
  stringifyJson,
  text,
  texts,
} from '../../src/protocol/json.ts';
import { contentDigest } from '../../src/protocol/receiptClaims.ts';
import { requestCard } from '../../src/sources/graymatter/decisions/requestCard.ts';
import { PROTOCOL, VERSION } from '../../src/sources/graymatter/decode/current.ts';
import { decodeUnmasked } from '../../src/sources/graymatter/decode/frame.ts';
import { masked } from '../../src/sources/graymatter/decode/scrub.ts';
import type { BusEvent } from '../../src/sources/graymatter/input.ts';
import { proposalOf } from '../../src/sources/graymatter/tasks/step.ts';
import type { Agent } from '../access/caller.ts';

/* A request made over HTTP is read as the bus event that would say the same, so the two look alike. */

const CHOICES = {
  approval: ['approve', 'deny'],
  question: ['reply', 'deny'],
  permission: ['approve', 'deny', 'hand-back'],
} satisfies Record<string, Choice[]>;

/** Within `data`, these would pass for the request's own fields. */
const OWN_FIELDS = ['title', 'command', 'target', 'reason', 'links', 'diff', 'commit', 'data'];

/** The record to store, masked, and its card before masking. Throws a RangeError if too deep. */
export function draftOf(
  id: string,
  request: NewRequest,
  agent: Agent,
  at: number,
): { draft: RequestDraft; original: RequestCard } {
  const kind = request.kind ?? 'approval';
  const salt = request.salt ?? undefined;
  const content = requestContent(request);
  const shown = fields(masked(content));
  const name = text(fields(shown.facts).agent);
  const event = eventOf(shown, agent, at);
  const approvalKind = event.type === 'deploy.requested' ? 'deploy' : 'command';

  return {
    original: cardOf(content, eventOf(content, agent, at), agent),
    draft: {
      id,
      origin: 'http',
      thread: id,
      kind: kind === 'approval' ? approvalKind : kind,
      card: cardOf(shown, event, agent),
      // A guardrail that names an agent holds whether that is the token's name or the agent's own.
      proposal:
        kind === 'question'
          ? null
          : { ...proposalOf(event), target: name ? { key: name } : undefined },
      asker: event.source,
      arrivedAt: at,
      deadline: {
        at: at + (request.ttlMs ?? DEFAULT_TTL_MS),
        outcome: kind === 'permission' ? 'goes-to-terminal' : 'expires',
      },
      copy: { id, digest: contentDigest(salt === undefined ? shown : content, salt) },
      token: agent.name,
      choices: CHOICES[kind],
      related: relatedTo(agent, text(fields(shown.facts).session)),
    },
  };
}

/** A session that the daemon also reports has the daemon's row. */
function relatedTo(agent: Agent, session: string | undefined): RequestRecord['related'] {
  if (session === undefined) {
    return {
      agentKeys: [keyOf('graymatter', agent.name)],
      taskKey: null,
      thread: null,
      place: null,
    };
  }

  return {
    agentKeys: [keyOf('graymatter', session), keyOf('swarmd', session)],
    taskKey: null,
    thread: null,
    place: { label: 'Open the session', route: sessionRoute(session) },
  };
}

function eventOf(content: Fields, agent: Agent, at: number): BusEvent {
  const { kind, title, command, environment, target, reason, links, diff, data } = content;
  const { repository: repo, branch, commit } = fields(content.facts);
  const name = text(fields(content.facts).agent) ?? agent.name;
  const own = { title, command, target, reason, links, diff };

  const frame = stringifyJson({
    protocol: PROTOCOL,
    version: VERSION,
    eventId: 'over-http',
    correlationId: 'over-http',
    type: environment === undefined ? 'swarm.command.requested' : 'swarm.deploy.requested',
    timestamp: new Date(at).toISOString(),
    source: {
      agentId: agent.name,
      displayName: name === agent.name ? undefined : `${name} (token ${agent.name})`,
    },
    workspace: { environment, repo, branch, commit },
    capability: { requiresHumanApproval: environment === undefined },
    payload: { data: kind === 'permission' ? own : { ...own, ...besideOwnFields(data) } },
  });

  const decoded = decodeUnmasked(frame, at);
  if (decoded === undefined) throw new Error('A request did not read as a bus event.');

  return decoded.event;
}

function besideOwnFields(data: unknown): Fields {
  if (!isFields(data)) return { data };

  const entries = Object.entries(data);
  const clashing = entries.filter(([name]) => OWN_FIELDS.includes(name));

  return {
    ...Object.fromEntries(entries.filter(([name]) => !OWN_FIELDS.includes(name))),
    data: clashing.length > 0 ? Object.fromEntries(clashing) : undefined,
  };
}

function cardOf(content: Fields, event: BusEvent, agent: Agent): RequestCard {
  const card = requestCard(event);
  const { host, folder, tool, session, subagent, files, prompt } = fields(content.facts);
  const lastPrompt = text(prompt);

  return {
    ...card,
    facts: [
      ...card.facts.filter(({ label }) => label !== 'Rule' || event.type === 'deploy.requested'),
      ...knownFacts([
        { label: 'Tool', value: text(tool), mono: true },
        { label: 'Machine', value: text(host), mono: true },
        { label: 'Folder', value: text(folder), mono: true },
        { label: 'Real path', value: texts(files).join(', '), mono: true },
        { label: 'Subagent', value: text(subagent) },
        { label: 'Session', value: text(session), mono: true },
        { label: 'Owner', value: agent.owner ?? undefined },
      ]),
    ],
    exhibits: [
      // A permission's data is the tool's input, which is the very thing to be allowed.
      ...(content.kind === 'permission' ? exhibitsOf(content.data) : []),
      ...card.exhibits,
      ...(lastPrompt === undefined
        ? []
        : [{ kind: 'text', label: 'Last prompt', text: lastPrompt, clipped: false } as const]),
    ],
    // The bus's one check is of a flag that a request over HTTP does not have.
    checks: [],
    suggestions: texts(content.suggestions),
  };
}
