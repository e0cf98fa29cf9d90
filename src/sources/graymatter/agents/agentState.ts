import { PULSE_LENGTH } from '../../../model/agent.ts';
import type { ClockFault, Timing } from '../clock.ts';
import { CURRENT_SHAPE } from '../decode/current.ts';
import { SERVER } from '../decode/envelope.ts';
import type { BusEvent, BusParty, Sighting, Traits } from '../input.ts';
import { Newest } from '../order.ts';

const NOT_AGENTS = new Set(['human', 'server', 'service', 'workflow']);

/** Stands for the time of a registry entry that gives none. It loses to any real time. */
export const UNDATED = -1;

/** Keeps the events of one millisecond in their order of arrival. A time can just hold it. */
const TICK_MS = 2 ** -11;

/** Far more than one agent works on at once. */
const MAX_BLOCKED_TASKS = 50;

/** What the reducer has made of an event. */
export interface EventContext extends Timing {
  sentence: string;
  timelineId: string;
  clockFault: ClockFault | undefined;
}

export function isAgent(party: BusParty): boolean {
  return party.key !== SERVER.key && !NOT_AGENTS.has(party.type ?? '');
}

/** What is known of one party key. Each field keeps its newest value, in any order of arrival. */
export class AgentState {
  readonly key: string;
  /** False while the key has been seen only as an agent id, which may have instances of its own. */
  isInstance = false;
  usedCurrentEnvelope = false;
  usedLegacyEnvelope = false;
  readonly pulse: number[] = [];

  /** Its time is when the agent was last seen. In a tie, `true` wins. */
  readonly gone = new Newest<boolean>();
  readonly name = new Newest<string>();
  readonly agentId = new Newest<string>();
  readonly type = new Newest<string>();
  readonly recordId = new Newest<string>();
  readonly status = new Newest<string>();
  readonly runtime = new Newest<string>();
  readonly machine = new Newest<string>();
  readonly version = new Newest<string>();
  readonly capabilities = new Newest<string[]>();
  readonly receiptOnly = new Newest<boolean>();
  readonly project = new Newest<string>();
  readonly doing = new Newest<string>();
  readonly timelineId = new Newest<string>();
  /** The tasks that it has lately reported blocked. Some may have gone on since. */
  blockedTimelineIds: string[] = [];
  readonly clockFault = new Newest<ClockFault | ''>();

  constructor(key: string) {
    this.key = key;
  }

  get seenAt(): number {
    return this.gone.at;
  }

  applyEvent(event: BusEvent, context: EventContext): void {
    const { traits, type } = event;
    const { sentence, timelineId, clockFault = '' } = context;
    const isTied = context.order > 0 && Math.floor(this.seenAt) === context.at;
    const at = isTied ? this.seenAt + TICK_MS : context.at;

    this.#identify(event.source, at);
    this.gone.offer(type === 'presence.left' || traits?.status === 'offline', at);
    this.clockFault.offer(clockFault, at);
    this.project.offer(event.project, at);
    this.#beat(context.at);

    if (traits) this.#describe(traits, at);

    if (!type.startsWith('presence.')) {
      this.doing.offer(sentence, at);
      this.timelineId.offer(timelineId, at);
    }

    if (type === 'task.blocked' && !this.blockedTimelineIds.includes(timelineId)) {
      this.blockedTimelineIds = [...this.blockedTimelineIds, timelineId].slice(-MAX_BLOCKED_TASKS);
    }

    if (event.shape === CURRENT_SHAPE) this.usedCurrentEnvelope = true;
    else this.usedLegacyEnvelope = true;
  }

  /** Returns whether the registry's entry changed anything. */
  applySighting({ party, at: seenAt, traits, heard }: Sighting): boolean {
    const at = seenAt ?? UNDATED;
    if (heard) this.#resume(heard, at);

    return any(
      this.#identify(party, at),
      this.#describe(traits, at),
      this.gone.offer(heard?.gone ?? traits.status === 'offline', at),
      heard !== undefined,
    );
  }

  #resume(heard: NonNullable<Sighting['heard']>, at: number): void {
    this.project.offer(heard.project, at);
    this.clockFault.offer(heard.clockFault ?? '', at);
    this.usedCurrentEnvelope ||= heard.usedCurrentEnvelope;
    this.usedLegacyEnvelope ||= heard.usedLegacyEnvelope;

    // If what it last did was left out, something older must not pass for that.
    if (heard.actedAt === undefined) return;

    this.doing.offer('', heard.actedAt);
    this.timelineId.offer('', heard.actedAt);
  }

  /** Changes the array in place: this runs for every event, and few of them are ever drawn. */
  #beat(at: number): void {
    const { pulse } = this;

    pulse.push(at);
    if (at < (pulse.at(-2) ?? at)) pulse.sort((first, second) => first - second);
    if (pulse.length > PULSE_LENGTH) pulse.shift();
  }

  #identify(party: BusParty, at: number): boolean {
    const becomesInstance = party.instance === true && !this.isInstance;
    if (becomesInstance) this.isInstance = true;

    return any(
      becomesInstance,
      this.name.offer(party.name, at),
      this.agentId.offer(party.agentId, at),
      this.type.offer(party.type, at),
    );
  }

  #describe(traits: Traits, at: number): boolean {
    return any(
      this.recordId.offer(traits.recordId, at),
      this.status.offer(traits.status, at),
      this.runtime.offer(traits.runtime, at),
      this.machine.offer(traits.machine, at),
      this.version.offer(traits.version, at),
      this.capabilities.offer(traits.capabilities, at),
      this.receiptOnly.offer(traits.receiptOnly, at),
    );
  }
}

/** Unlike `||`, it evaluates every argument. */
function any(...changes: boolean[]): boolean {
  return changes.includes(true);
}
