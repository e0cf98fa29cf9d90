import {
  type Agent,
  type DirectoryStanding,
  type Mark,
  PULSE_LENGTH,
  STALE_AFTER_MS,
} from '../../../model/agent.ts';
import type { Decision } from '../../../model/decision.ts';
import { keyOf, knownFacts } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import type { BusParty } from '../input.ts';
import { Newest } from '../order.ts';
import { compareSteps } from '../tasks/step.ts';
import { titleIn } from '../tasks/taskRow.ts';
import { landmarksOf } from '../tasks/timeline.ts';
import type { Timelines } from '../tasks/timelines.ts';
import { type AgentState, isAgent, UNDATED } from './agentState.ts';
import type { Directory } from './directory.ts';
import type { Roster } from './roster.ts';

const MARKS = {
  legacy: {
    kind: 'legacy-envelope',
    label: 'Legacy envelope',
    explanation: 'It has sent only messages that predate the v0.1 envelope.',
    serious: false,
  },
  contested: {
    kind: 'shared-record',
    label: 'Shared record',
    explanation: 'A different agent claims the same directory record. Give each its own.',
    serious: true,
  },
  unrecorded: {
    kind: 'no-record-id',
    label: 'No record id',
    explanation: 'It sends no agentRecordId, which every autonomous agent must.',
    serious: true,
  },
  receiptOnly: {
    kind: 'receipt-only',
    label: 'Receipt only',
    explanation: 'It acknowledges commands but never runs them.',
    serious: false,
  },
  ahead: {
    kind: 'clock-skew',
    label: 'Clock ahead',
    explanation: 'Its clock is ahead of ours. Its events count from when they arrive.',
    serious: false,
  },
  behind: {
    kind: 'clock-skew',
    label: 'Clock behind',
    explanation: 'Its clock is behind ours. Its events count from when they arrive.',
    serious: false,
  },
} satisfies Record<string, Mark>;

/** The live roster and the server's directory of agent records. */
export interface Fleet {
  roster: Roster;
  directory: Directory;
}

export function agentRow(
  fleet: Fleet & { timelines: Timelines },
  key: string,
  now: number,
): Projected<Agent> | null {
  const states = fleet.roster.evidenceFor(key);
  if (states.length === 0) return null;

  const read = <Value>(pick: (agent: AgentState) => Newest<Value>): Value | undefined =>
    newestOf(states, pick).value;

  const { at, value: gone } = newestOf(states, (agent) => agent.gone);
  const seenAt = Math.floor(at);
  const dated = seenAt !== UNDATED;
  const online = dated && !gone && now - seenAt <= STALE_AFTER_MS;
  const quiet = dated && gone ? 'offline' : 'stale';

  const standing = standingOf(fleet, key);
  const agentId = read((agent) => agent.agentId);
  const runtime = read((agent) => agent.runtime);
  const type = read((agent) => agent.type);
  const doing = read((agent) => agent.doing) || undefined;
  const timeline = fleet.timelines.get(read((agent) => agent.timelineId) ?? '');
  const task = timeline && titleIn(timeline.steps);

  const row: Agent = {
    key: keyOf('graymatter', key),
    id: key,
    source: 'graymatter',
    name: read((agent) => agent.name) ?? key,
    kind: (type === 'agent' ? undefined : type) ?? runtime ?? null,
    project: read((agent) => agent.project) ?? null,
    presence: online ? 'online' : quiet,
    lastSeenAt: dated ? seenAt : null,
    doing: task && !doing?.includes(task) ? `${doing} · ${task}` : (doing ?? null),
    directory: standing,
    marks: marksOf(fleet, states, standing),
    capabilities: read((agent) => agent.capabilities) ?? [],
    family: agentId ?? null,
    pulse: pulseOf(states),
    facts: knownFacts([
      { label: 'Agent id', value: agentId, mono: true },
      { label: 'Runtime', value: runtime },
      { label: 'Machine', value: read((agent) => agent.machine), mono: true },
      { label: 'Version', value: read((agent) => agent.version) },
      { label: 'Reported status', value: read((agent) => agent.status) },
    ]),
    offers: standing.state === 'needs-agent' ? ['create-record', 'send-command'] : ['send-command'],
    place: null,
  };

  return { row, recheckAt: online ? seenAt + STALE_AFTER_MS + 1 : undefined };
}

export function standingOf({ roster, directory }: Fleet, key: string): DirectoryStanding {
  const states = roster.evidenceFor(key);

  return directory.standingOf(newestOf(states, (agent) => agent.recordId).value ?? null, [
    key,
    newestOf(states, (agent) => agent.agentId).value,
    newestOf(states, (agent) => agent.name).value,
  ]);
}

/** A card with what the fleet knows of its asker: its row, its name and its directory state. */
export function withAskerFromFleet(decision: Decision, asker: BusParty, fleet: Fleet): Decision {
  if (!isAgent(asker)) return decision;

  const key = fleet.roster.rowKeyOf(asker.key);
  const known = newestOf(fleet.roster.evidenceFor(key), (agent) => agent.name).value;
  const rowOf = (agentKey: string): string =>
    keyOf('graymatter', fleet.roster.rowKeyOf(agentKey.slice(keyOf('graymatter', '').length)));

  return {
    ...decision,
    asker: fleet.roster.partyOf({ ...asker, name: asker.name ?? known }),
    askerDirectory: standingOf(fleet, key).state,
    waitingAgentKeys: decision.waitingAgentKeys.map(rowOf),
  };
}

/** Why it is blocked, for as long as a task that it reported blocked still is. */
function blockerOf(timelines: Timelines, states: AgentState[]): string | undefined {
  const step = states
    .flatMap((agent) => agent.blockedTimelineIds)
    .flatMap((id) => landmarksOf(timelines.get(id)?.steps ?? []).current ?? [])
    .filter(
      ({ status, source }) => status === 'blocked' && states.some(({ key }) => key === source.key),
    )
    .sort(compareSteps)
    .at(-1);

  return step && (step.note || 'It gave no reason.');
}

function marksOf(
  fleet: Fleet & { timelines: Timelines },
  states: AgentState[],
  { claimedId }: DirectoryStanding,
): Mark[] {
  const marks: Mark[] = [];

  const explanation = blockerOf(fleet.timelines, states);
  if (explanation) marks.push({ kind: 'blocked', label: 'Blocked', explanation, serious: true });

  if (claimedId !== null && fleet.roster.claims.isContested(claimedId)) marks.push(MARKS.contested);
  if (claimedId === null && fleet.directory.state === 'absent') marks.push(MARKS.unrecorded);

  if (states.every((agent) => agent.usedLegacyEnvelope && !agent.usedCurrentEnvelope)) {
    marks.push(MARKS.legacy);
  }

  if (newestOf(states, (agent) => agent.receiptOnly).value) marks.push(MARKS.receiptOnly);

  const clockFault = newestOf(states, (agent) => agent.clockFault).value;
  if (clockFault) marks.push(MARKS[clockFault]);

  return marks;
}

function newestOf<Value>(
  states: AgentState[],
  pick: (agent: AgentState) => Newest<Value>,
): Newest<Value> {
  if (states.length === 1 && states[0]) return pick(states[0]);

  const newest = new Newest<Value>();
  for (const { value, at } of states.map(pick)) newest.offer(value, at);

  return newest;
}

function pulseOf([agent, shared]: AgentState[]): number[] {
  const own = agent?.pulse ?? [];
  if (shared === undefined) return [...own];

  return [...own, ...shared.pulse].sort((first, second) => first - second).slice(-PULSE_LENGTH);
}
