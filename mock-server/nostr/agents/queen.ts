import { type Draft, type NostrEvent, tagValue } from '../identity.ts';
import type { Role, Turn } from './agent.ts';
import {
  asksForFault,
  recognise,
  SWARM_HASHTAG,
  type SwarmFault,
  type ThreadView,
} from './thread.ts';

export interface QueenOptions {
  name: string;
  /** Whose requests she takes. Anyone's if left out, so that a visitor's throwaway key works. */
  admin?: string;
  /** She takes only requests that call for this fault. */
  onlyFor?: SwarmFault;
}

export function queen({ name, admin, onlyFor }: QueenOptions): Role {
  async function respond(request: NostrEvent, turn: Turn): Promise<Draft | undefined> {
    if (admin && request.pubkey !== admin) return undefined;
    if (!/my queen/i.test(request.content)) return undefined;
    if (onlyFor && !asksForFault(onlyFor, request.content)) return undefined;

    const earlier = await turn.query({ kinds: [1], authors: [turn.me], '#e': [request.id] });
    if (earlier.some((note) => tagValue(note, 'swarm') === 'root')) return undefined;

    const statement = request.content.replace(/my queen[,:]?\s*/gi, '').trim();
    const problem = statement.charAt(0).toUpperCase() + statement.slice(1);
    return {
      content: `PROBLEM: ${problem}`,
      tags: [
        ['e', request.id, turn.relayUrl, 'root'],
        ['t', SWARM_HASHTAG],
        ['swarm', 'root'],
        ['swarm-title', recognise(problem)?.title ?? problem.slice(0, 80)],
      ],
    };
  }

  return {
    profile: { name, specialty: ['planning', 'decomposition'] },
    alsoHears: { kinds: [1], authors: admin ? [admin] : undefined },
    respond,
    contribute: async (thread, { me }) =>
      thread.root.pubkey === me ? lead(thread, me) : undefined,
  };
}

function lead(thread: ThreadView, me: string): Draft | undefined {
  const { problem } = thread;
  if (!problem) return undefined;

  if (problem.parts.length > 1 && !thread.plan) {
    const parts = problem.parts.map((part) => part.label).join('\n');
    return thread.reply('claim', `Plan: ${problem.parts.length} parts, to be claimed.\n\n${parts}`);
  }

  if (thread.suffers('queen-vanishes') || thread.ofType('synthesis', me).length > 0) {
    return undefined;
  }

  // The queen does not check the workers' results.
  const results = thread.allResults();
  return results && thread.reply('synthesis', problem.combine(results));
}
