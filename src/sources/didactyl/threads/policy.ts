import { POLICIES, type Policy } from '../../../model/thread.ts';
import { HEX_ID, tagValue } from '../nostr/event.ts';
import type { NostrState } from '../state/nostrState.ts';
import type { ParsedNote } from './note.ts';

/** Whose notes count in a top-level thread and in every side thread below it. */
export interface Audience {
  top: ParsedNote;
  policy: Policy;
  declared: Policy;
  members: string[];
  /** Changes whenever notes in these threads change who is admitted. */
  fingerprint: string;
  admits(author: string): boolean;
  /** A lead's claim is a plan, and a lead is not a worker. */
  isLead(author: string): boolean;
}

export function audienceOf(top: ParsedNote, nostr: NostrState): Audience {
  const { viewer, admins, queens, trusted, roster, policyOverride } = nostr.settings.current;

  const declared = POLICIES.find((name) => name === tagValue(top.event, 'swarm-policy')) ?? 'open';
  const policy = nostr.settings.policyFor(top.id) ?? policyOverride ?? declared;
  const members = policy === 'roster' || declared === 'roster' ? membersOf(top, nostr) : [];

  const leads = new Set([...admins, ...queens, top.author]);
  const listed = policy === 'wot' ? trusted : [...roster, top.author, ...members];
  const admitted = new Set([viewer, ...admins, ...queens, ...listed]);

  return {
    top,
    policy,
    declared,
    members,
    fingerprint: [top.id, policy, ...members].join(),
    admits: (author) =>
      policy === 'open' || admitted.has(author) || (policy === 'wot' && nostr.followed.has(author)),
    isLead: (author) => leads.has(author),
  };
}

/** A root cannot be edited, so a roster is the sum of what its author and the admins have said. */
function membersOf(top: ParsedNote, nostr: NostrState): string[] {
  const { admins } = nostr.settings.current;
  const members = new Set<string>();

  for (const note of nostr.forest.notesIn(top.id)) {
    if (note.type !== 'roster') continue;
    if (note.author !== top.author && !admins.includes(note.author)) continue;
    if (nostr.archive.isRetracted(note.event) || !nostr.isPublic(note)) continue;

    for (const [name, key = '', change] of note.event.tags) {
      if (name !== 'swarm-member' || !HEX_ID.test(key)) continue;
      if (change === 'add') members.add(key);
      if (change === 'remove') members.delete(key);
    }
  }
  return [...members];
}
