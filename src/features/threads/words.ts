import {
  type ClaimState,
  CRITERIA,
  type Part,
  type Policy,
  type Scorecard,
  type Thread,
} from '../../model/thread.ts';
import type { Look } from '../../ui/Status.tsx';

export const PART_WORDS: Record<Part['state'], Look> = {
  unclaimed: { signal: 'idle', label: 'Unclaimed' },
  active: { signal: 'live', label: 'Active' },
  stale: { signal: 'warning', label: 'Stale' },
  finished: { signal: 'done', label: 'Result in' },
};

export const CLAIM_WORDS: Record<ClaimState, string> = {
  active: 'Claimed',
  stale: 'Stale claim',
  finished: 'Claimed',
  'done-by-other': 'Claimed, done by another',
};

export const POLICY_WORDS: Record<Policy, { name: string; meaning: string }> = {
  open: { name: 'Open', meaning: 'Everyone’s notes count.' },
  wot: {
    name: 'Web of trust',
    meaning: 'Notes count from you, admins, queens, trusted keys, and whom you or an admin follow.',
  },
  roster: {
    name: 'Roster',
    meaning: 'Notes count from you, admins, queens, the thread’s author and its members.',
  },
};

/** The furthest that a thread has come. Only an acceptance reads as done. */
export function stateOfThread(thread: Thread): Look {
  if (thread.delivery === 'rejected') return { signal: 'failed', label: 'Not sent' };
  if (thread.delivery === 'queued') return { signal: 'busy', label: 'Not sent yet' };
  if (thread.standing === 'retracted') return { signal: 'off', label: 'Retracted' };
  if (thread.standing === 'set-aside') return { signal: 'off', label: 'Set aside' };
  if (thread.completion.accepted) return { signal: 'done', label: 'Accepted' };
  if (thread.openQuestions > 0) return { signal: 'needs-you', label: 'Question waiting' };
  if (thread.synthesesDisagree) return { signal: 'warning', label: 'Answers disagree' };
  if (thread.syntheses.length > 0) return { signal: 'busy', label: 'Answer proposed' };
  if (thread.parts.some((part) => part.state === 'stale')) {
    return { signal: 'warning', label: 'Stale claim' };
  }

  return thread.active ? { signal: 'live', label: 'Working' } : { signal: 'idle', label: 'Quiet' };
}

export function partName(part: Part): string {
  return part.subtask ?? 'Unnamed part';
}

export function progressOf({ parts }: Thread): { finished: number; total: number } {
  return {
    finished: parts.filter((part) => part.state === 'finished').length,
    total: parts.length,
  };
}

export function passCount(score: Scorecard): number {
  return CRITERIA.filter((key) => score[key].result === 'pass').length;
}
