import {
  type Agent,
  type DirectoryStanding,
  type Mark,
  PULSE_LENGTH,
} from '../../../model/agent.ts';
import { keyOf, knownFacts } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import { Newest } from '../order.ts';
import { titleIn } from '../tasks/taskRow.ts';
import type { Timelines } from '../tasks/timelines.ts';
import type { Directory } from './directory.ts';
import { type Member, UNDATED } from './member.ts';
import type { Roster } from './roster.ts';

/** Three missed heartbeats at the usual pace, and the time after which real peers give up. */
export const STALE_AFTER_MS = 90_000;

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
  skewed: {
    kind: 'clock-skew',
    label: 'Clock ahead',
    explanation: 'Its clock is over five minutes ahead of ours, so its events take our time.',
    serious: false,
  },
} satisfies Record<string, Mark>;

/** Who is in the fleet, and who is on record. */
export interface Fleet {
  roster: Roster;
  directory: Directory;
}

export function agentRow(
  fleet: Fleet & { threads: Timelines },
  key: string,
  now: number,
): Projected<Agent> | null {
  const members = fleet.roster.evidenceFor(key);
  if (members.length === 0) return null;

  const read = <Value>(pick: (member: Member) => Newest<Value>): Value | undefined =>
    newestOf(members, pick).value;

  const { at: seenAt, value: gone } = newestOf(members, (member) => member.gone);
  const dated = seenAt !== UNDATED;
  const online = dated && !gone && now - seenAt <= STALE_AFTER_MS;
  const quiet = dated && gone ? 'offline' : 'stale';

  const standing = standingOf(fleet, key);
  const agentId = read((member) => member.agentId);
  const runtime = read((member) => member.runtime);
  const type = read((member) => member.type);
  const doing = read((member) => member.doing);
  const thread = fleet.threads.get(read((member) => member.thread) ?? '');
  const task = thread && titleIn(thread.steps);

  const row: Agent = {
    key: keyOf('graymatter', key),
    id: key,
    source: 'graymatter',
    name: read((member) => member.name) ?? key,
    kind: (type === 'agent' ? undefined : type) ?? runtime ?? null,
    project: read((member) => member.project) ?? null,
    presence: online ? 'online' : quiet,
    lastSeenAt: dated ? seenAt : null,
    doing: task && !doing?.includes(task) ? `${doing} · ${task}` : (doing ?? null),
    directory: standing,
    marks: marksOf(fleet, members, standing),
    capabilities: read((member) => member.capabilities) ?? [],
    family: agentId ?? null,
    pulse: pulseOf(members),
    facts: knownFacts([
      { label: 'Agent id', value: agentId, mono: true },
      { label: 'Runtime', value: runtime },
      { label: 'Machine', value: read((member) => member.machine), mono: true },
      { label: 'Version', value: read((member) => member.version) },
      { label: 'Reported status', value: read((member) => member.status) },
    ]),
    offers: standing.state === 'needs-agent' ? ['create-record', 'send-command'] : ['send-command'],
    place: null,
  };

  return { row, recheckAt: online ? seenAt + STALE_AFTER_MS + 1 : undefined };
}

export function standingOf({ roster, directory }: Fleet, key: string): DirectoryStanding {
  const members = roster.evidenceFor(key);

  return directory.standingOf(newestOf(members, (member) => member.recordId).value ?? null, [
    key,
    newestOf(members, (member) => member.agentId).value,
    newestOf(members, (member) => member.name).value,
  ]);
}

function marksOf(fleet: Fleet, members: Member[], { claimedId }: DirectoryStanding): Mark[] {
  const marks: Mark[] = [];

  const explanation = newestOf(members, (member) => member.blocker).value;
  if (explanation) marks.push({ kind: 'blocked', label: 'Blocked', explanation, serious: true });

  if (claimedId !== null && fleet.roster.claims.isContested(claimedId)) marks.push(MARKS.contested);
  if (claimedId === null && fleet.directory.state === 'absent') marks.push(MARKS.unrecorded);

  if (members.every((member) => member.spokeLegacy && !member.spokeCurrent)) {
    marks.push(MARKS.legacy);
  }

  if (newestOf(members, (member) => member.receiptOnly).value) marks.push(MARKS.receiptOnly);
  if (newestOf(members, (member) => member.skewed).value) marks.push(MARKS.skewed);

  return marks;
}

function newestOf<Value>(
  members: Member[],
  pick: (member: Member) => Newest<Value>,
): Newest<Value> {
  if (members.length === 1 && members[0]) return pick(members[0]);

  const newest = new Newest<Value>();
  for (const { value, at } of members.map(pick)) newest.offer(value, at);

  return newest;
}

function pulseOf([member, loose]: Member[]): number[] {
  const own = member?.pulse ?? [];
  if (loose === undefined) return [...own];

  return [...own, ...loose.pulse].sort((first, second) => first - second).slice(-PULSE_LENGTH);
}
