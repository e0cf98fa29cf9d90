import {
  argumentOf,
  callSignature,
  endsSession,
  mayBeSame,
  type SessionEvent,
  textOf,
} from '../../../sessions/event.ts';
import { BoundedMap } from '../../kit/boundedMap.ts';

/** An ask follows its call at once, so only calls that overlap with it need be remembered. */
const CALLS_PER_SESSION = 8;
const MAX_BUSY_SESSIONS = 2_000;

/** A tool call that an agent has lately requested. */
export interface Call {
  signature: string;
  tool: string | null;
  argument: string;
  agentId: string | null;
  agentType: string | null;
  /** The rule that stopped it. */
  rule: string | null;
}

/** Recent calls, which supply what an ask leaves out: the subagent and, in a run, the rule. */
export class RecentCalls {
  readonly #bySession = new BoundedMap<string, SessionEvent[]>(MAX_BUSY_SESSIONS);
  readonly #incidents = new WeakMap<SessionEvent, SessionEvent>();
  readonly #onUse: (event: SessionEvent) => void;

  /** `onUse` is given each event that was used to identify a call. */
  constructor(onUse: (event: SessionEvent) => void) {
    this.#onUse = onUse;
  }

  applyEvent(event: SessionEvent): void {
    const { sessionId } = event;
    if (sessionId === null) return;

    if (event.type === 'tool.requested') {
      const requests = this.#bySession.get(sessionId) ?? [];
      this.#bySession.set(sessionId, [...requests.slice(1 - CALLS_PER_SESSION), event]);
    } else if (event.type === 'incident.opened') {
      const request = this.#requestFor(sessionId, textOf(event, 'command'));
      if (request) this.#incidents.set(request, event);
    } else if (endsSession(event)) {
      this.#bySession.delete(sessionId);
    }
  }

  /** The newest call that matches `shown`, or the newest of all if nothing is given. */
  find(sessionId: string | null, shown: string | null): Call | null {
    const request = sessionId === null ? undefined : this.#requestFor(sessionId, shown);
    if (!request) return null;

    const incident = this.#incidents.get(request);
    this.#onUse(request);
    if (incident) this.#onUse(incident);

    return {
      signature: callSignature(request),
      tool: textOf(request, 'tool'),
      argument: argumentOf(request),
      agentId: textOf(request, 'agentId'),
      agentType: textOf(request, 'agentType'),
      rule: incident ? textOf(incident, 'rule') : null,
    };
  }

  clear(): void {
    this.#bySession.clear();
  }

  #requestFor(sessionId: string, shown: string | null): SessionEvent | undefined {
    return this.#bySession
      .get(sessionId)
      ?.findLast(
        (request) =>
          shown === null ||
          mayBeSame(shown, argumentOf(request)) ||
          mayBeSame(shown, textOf(request, 'summary') ?? ''),
      );
  }
}
