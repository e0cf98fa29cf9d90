import { testBoard, testConfig } from '../../../model/testing/harness.ts';
import { swarmd } from '../index.ts';

export const START = Date.parse('2026-03-01T12:00:00Z');

/** A reducer on a board, fed as the journal would feed it. */
export function reduce(inputs = []) {
  const board = testBoard();
  const source = swarmd.open(testConfig(), board);

  function feed(...more) {
    for (const input of more.flat()) {
      if (!source.replay(input, START)) throw new Error(`Unreadable: ${JSON.stringify(input)}`);
    }
  }

  function look(now = START) {
    source.publish(now);
    return board;
  }

  feed(inputs);
  return { feed, look, mustKeep: source.mustKeep };
}

/** Builds event inputs that are numbered in turn. */
export function script(sessionId = 's1') {
  let seq = 0;

  function event(type, payload = {}, fields = {}) {
    seq += 1;
    const ts = new Date(START + seq).toISOString();

    return {
      kind: 'event',
      event: { seq, ts, type, projectId: 'p1', sessionId, payload, ...fields },
    };
  }

  const bash = (command, more) => ({ tool: 'Bash', summary: `Bash ${command}`, ...more });

  return {
    event,
    request: (command, more = {}) => event('tool.requested', bash(command, more)),
    complete: (command, more = {}) => event('tool.completed', bash(command, more)),
    incident: (command, action = 'ask') =>
      event('incident.opened', { rule: 'pattern_kill', action, command, reason: 'Too broad' }),
    stop: () => event('agent.text', { hook: 'Stop' }),
  };
}

export function poll(seq, { projects = [], sessions = [], claims = [] }) {
  const usual = { projectId: 'p1', startedAt: START, lastSeenAt: START, state: 'active' };
  return {
    kind: 'poll',
    seq,
    projects,
    claims,
    sessions: sessions.map((row) => ({ ...usual, ...row })),
  };
}

export function listed(fields = {}) {
  const ask = {
    via: 'run',
    id: 'r1',
    runId: 'run1',
    sessionId: 's1',
    tool: 'Bash',
    input: { command: 'make' },
    display: 'make',
    askedAt: START,
    review: null,
    origin: { name: 'run: T-1' },
  };

  return { kind: 'listed', ask: { ...ask, ...fields } };
}
