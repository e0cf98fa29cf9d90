import type { Criterion, Scorecard } from '../../../model/thread.ts';
import { addressesQueen } from '../nostr/drafts.ts';
import { containsAnswer } from './answer.ts';
import type { ParsedNote } from './note.ts';
import { SubtaskIndex } from './subtaskIndex.ts';
import type { ThreadState } from './threadState.ts';

const MAX_EVIDENCE = 50;

/** Didactyl's seven criteria for a successful swarm. The exact tests are this console's. */
export function scoreThread(
  threadState: ThreadState,
  queens: string[],
  answer: string | null,
): Scorecard {
  return {
    queenReacts: queenReacts(threadState, queens),
    workersSee: atLeast(2, [...threadState.workers.values()], 'worker', 'workers'),
    workDivided: workDivided(threadState),
    resultsPosted: atLeast(2, threadState.results, 'result', 'results'),
    converges: atLeast(1, threadState.syntheses, 'synthesis', 'syntheses'),
    answerCorrect: answerCorrect(threadState, answer),
    noDuplicateWork: noDuplicateWork(threadState),
  };
}

function verdict(result: Criterion['result'], reason: string, notes: ParsedNote[]): Criterion {
  const ids = [...new Set(notes.map((note) => note.id))];
  return { result, reason, noteIds: ids.slice(0, MAX_EVIDENCE), noteCount: ids.length };
}

function atLeast(needed: number, notes: ParsedNote[], one: string, many: string): Criterion {
  const found = `${notes.length || 'No'} ${notes.length === 1 ? one : many}`;

  return notes.length >= needed
    ? verdict('pass', `${found}.`, notes)
    : verdict('fail', `${found}; it takes ${needed}.`, notes);
}

function queenReacts({ root, rootStanding, request }: ThreadState, queens: string[]): Criterion {
  const notes = request ? [request, root] : [root];
  if (rootStanding !== 'counted')
    return verdict('fail', 'The thread’s first note does not count.', notes);

  if (queens.length > 0) {
    return queens.includes(root.author)
      ? verdict('pass', 'A listed queen started the thread.', notes)
      : verdict('fail', 'The thread was not started by a listed queen.', notes);
  }

  return request && request.author !== root.author && addressesQueen(request.event.content)
    ? verdict('pass', 'The thread answers a request to a queen. No queen’s key is listed.', notes)
    : verdict('fail', 'The thread answers no known request to a queen.', notes);
}

function workDivided({ workClaims }: ThreadState): Criterion {
  const identified = workClaims.filter((claim) => claim.subtasks.length > 0);
  const index = new SubtaskIndex(identified);

  if (identified.some((claim) => index.findApartFrom(claim.subtasks))) {
    return verdict('pass', 'Claims cover different parts.', identified);
  }
  if (workClaims.length < 2) return verdict('fail', 'Fewer than two work claims.', workClaims);

  return identified.length < workClaims.length
    ? verdict('unknown', 'Some claims do not say what they cover.', workClaims)
    : verdict('fail', 'Every claim covers the same work.', workClaims);
}

function answerCorrect({ syntheses }: ThreadState, answer: string | null): Criterion {
  if (answer === null) return verdict('unknown', 'No known answer has been given.', syntheses);
  if (syntheses.length === 0) return verdict('fail', 'There is no synthesis to check.', []);

  const right = syntheses.filter((note) => containsAnswer(note.event.content, answer));
  const reason = `Syntheses that contain it: ${right.length} of ${syntheses.length}.`;

  return verdict(right.length > 0 ? 'pass' : 'fail', reason, syntheses);
}

function noDuplicateWork({ entries, workClaims }: ThreadState): Criterion {
  const contested = entries.filter((entry) => entry.contested);

  if (contested.length > 0) {
    const leftUndone = contested.some(
      ({ state }) => state === 'stale' || state === 'done-by-other',
    );
    const takeover = leftUndone ? ' Taking over a stale claim fails this too.' : '';
    const notes = contested.map((entry) => entry.note);

    return verdict('fail', `Different workers claimed the same part.${takeover}`, notes);
  }

  const claimants = new Set(workClaims.map((claim) => claim.author));
  const unidentified = workClaims.filter((claim) => claim.subtasks.length === 0);

  return claimants.size > 1 && unidentified.length > 0
    ? verdict('unknown', 'Some claims do not say what they cover.', unidentified)
    : verdict('pass', 'No part was claimed by two workers.', workClaims);
}
