import type { Board } from '../../../model/board.ts';
import type { Decision } from '../../../model/decision.ts';
import { Projection } from '../../../model/projection.ts';
import {
  callSignature,
  endsSession,
  endsTurn,
  fieldOf,
  mayBeSame,
  type SessionEvent,
  textOf,
  verdictOf,
} from '../../../sessions/event.ts';
import { BoundedMap } from '../../kit/boundedMap.ts';
import type { Ask } from '../inputs.ts';
import type { RecentCalls } from './calls.ts';
import { type Notice, noticeRow } from './noticeRows.ts';
import type { Sessions } from './sessions.ts';

export const MAX_CLOSED_NOTICES = 2_000;

/** A terminal shows one prompt at a time, with at most one behind it for each subagent. */
const MAX_OPEN_PER_SESSION = 32;

/** The daemon cuts an incident's command at this many characters. */
const COMMAND_LIMIT = 400;

/** How Claude Code words its own permission prompts, of which the daemon says nothing else. */
const PERMISSION_PROMPT = /needs your permission/i;

/** What is known from the asks, so that a notice does not duplicate a card. */
export interface Context {
  origin(): Ask['origin'];
  /** The event is about an ask that has its own card, or its session has one open. */
  hasCard(): boolean;
}

type NoticeText = Pick<Notice, 'shown' | 'clipped' | 'reason' | 'rule' | 'call'>;

/**
 * Prompts that only the session's own terminal can answer. Their outcome is never reported, so a
 * notice closes when the session is seen to move on.
 */
export class Notices {
  readonly #openBySession = new Map<string, Notice[]>();
  readonly #open = new Map<string, Notice>();
  readonly #closed: BoundedMap<string, Notice>;
  readonly #rows: Projection<Decision>;
  readonly #calls: RecentCalls;
  readonly #sessions: Sessions;

  constructor(board: Board, calls: RecentCalls, sessions: Sessions) {
    this.#calls = calls;
    this.#sessions = sessions;

    this.#rows = new Projection(board.decisions, (rowId, now) => {
      const notice = this.#open.get(rowId) ?? this.#closed.get(rowId);
      if (!notice) return null;

      const ended = sessions.row(notice.sessionId, now)?.state === 'ended';
      return noticeRow({ ...notice, end: notice.end ?? (ended ? 'moved-on' : null) }, now);
    });

    this.#closed = new BoundedMap(MAX_CLOSED_NOTICES, (rowId) => {
      this.#rows.touch(rowId);
      board.evicted('swarmd', 'closed notices', 1);
    });
  }

  /** Returns whether the decision history rests on the event. */
  applyEvent(event: SessionEvent, at: number, arrivedAt: number, context: Context): boolean {
    const { sessionId } = event;
    if (sessionId === null) return false;

    const waiting = this.#openBySession.get(sessionId) ?? [];
    const wording = this.#sessions.isRun(sessionId)
      ? null
      : this.#promptIn(event, waiting, context);

    if (wording) {
      const rowId = `notice/${event.seq}@${at}`;
      const origin = context.origin();

      this.#add({ ...wording, rowId, seq: event.seq, sessionId, origin, at, arrivedAt, end: null });
      return true;
    }

    // The daemon may hold this prompt for us after all. If it does not, it will say so.
    if (event.type === 'permission.requested') {
      const display = textOf(event, 'display') ?? '';
      const same = waiting.findLast(({ shown }) => mayBeSame(shown, display));
      if (same) this.#remove(same);

      return true;
    }

    const ended = waiting.filter((notice) => endOf(notice, event) !== null);
    for (const notice of ended) this.#close(notice, endOf(notice, event));

    return ended.length > 0;
  }

  /** A session can end with no event. */
  touchSession(sessionId: string): void {
    for (const { rowId } of this.#openBySession.get(sessionId) ?? []) this.#rows.touch(rowId);
  }

  reset(): void {
    for (const notice of [...this.#open.values()]) this.#close(notice, 'moved-on');
  }

  publish(now: number): void {
    this.#rows.publish(now);
  }

  #promptIn(event: SessionEvent, waiting: Notice[], context: Context): NoticeText | null {
    const reason = textOf(event, 'reason');

    if (event.type === 'incident.opened' && fieldOf(event, 'action') === 'ask') {
      const shown = textOf(event, 'command') ?? '';
      if (waiting.some((notice) => notice.shown === shown)) return null;

      const call = this.#calls.find(event.sessionId, shown);
      const rule = textOf(event, 'rule');
      return { shown, clipped: shown.length >= COMMAND_LIMIT, reason, rule, call };
    }

    if (event.type === 'permission.resolved' && verdictOf(event) === 'terminal') {
      return context.hasCard() ? null : this.#partOfCall(event, textOf(event, 'display'), reason);
    }

    const message = event.type === 'session.notification' ? textOf(event, 'summary') : null;
    if (!message || !PERMISSION_PROMPT.test(message)) return null;

    return waiting.length > 0 || context.hasCard() ? null : this.#partOfCall(event, null, message);
  }

  /** Only the first line of the call is on the stream. */
  #partOfCall(event: SessionEvent, display: string | null, reason: string | null): NoticeText {
    const call = this.#calls.find(event.sessionId, display);
    const shown = display ?? call?.argument ?? '';

    return { shown, clipped: true, reason, rule: call?.rule ?? null, call };
  }

  #add(notice: Notice): void {
    const [oldest, ...rest] = this.#openBySession.get(notice.sessionId) ?? [];
    if (oldest && rest.length + 1 >= MAX_OPEN_PER_SESSION) this.#close(oldest, 'moved-on');

    const waiting = this.#openBySession.get(notice.sessionId) ?? [];
    this.#openBySession.set(notice.sessionId, [...waiting, notice]);
    this.#open.set(notice.rowId, notice);
    this.#rows.touch(notice.rowId);
  }

  #close(notice: Notice, end: Notice['end']): void {
    this.#remove(notice);
    this.#closed.set(notice.rowId, { ...notice, end });
  }

  #remove(notice: Notice): void {
    const rest = this.#openBySession.get(notice.sessionId)?.filter((other) => other !== notice);

    if (rest?.length) this.#openBySession.set(notice.sessionId, rest);
    else this.#openBySession.delete(notice.sessionId);

    this.#open.delete(notice.rowId);
    this.#rows.touch(notice.rowId);
  }
}

/** How an event shows that a prompt is over. Other subagents carry on while one waits. */
function endOf({ call }: Notice, event: SessionEvent): Notice['end'] {
  const sameAgent = textOf(event, 'agentId') === (call?.agentId ?? null);

  switch (event.type) {
    case 'tool.completed':
      if (call === null) return sameAgent ? 'moved-on' : null;
      return callSignature(event) === call.signature ? 'went-ahead' : null;
    case 'tool.requested':
    case 'subagent.stopped':
      return sameAgent ? 'moved-on' : null;
    case 'prompt.submitted':
    case 'session.started':
      return 'moved-on';
    default:
      return endsTurn(event) || endsSession(event) ? 'moved-on' : null;
  }
}
