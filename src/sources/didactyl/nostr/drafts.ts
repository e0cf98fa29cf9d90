import type { Note, Policy } from '../../../model/thread.ts';
import { findSecrets } from '../../../protocol/mask/index.ts';
import { type Draft, KIND } from './event.ts';
import { holdsSecretKey, npub } from './identifiers.ts';

export const SWARM_HASHTAG = 'didactyl-swarm';

/** Well below what common relays take in one event, even at three bytes a character. */
const MAX_NOTE_LENGTH = 16_000;

const HASHTAG = ['t', SWARM_HASHTAG];

/** Queens start a swarm for any note of their admin's that has this phrase. */
export function addressesQueen(text: string): boolean {
  return /my queen/i.test(text);
}

/** Why a note must not be published, or null if it may be. */
export function unpublishableBecause({ content, tags }: Draft): string | null {
  const text = [content, ...tags.flat()].join('\n');

  if (content.trim() === '') return 'Write something first.';
  if (content.length > MAX_NOTE_LENGTH) {
    return `A note can be up to ${MAX_NOTE_LENGTH.toLocaleString('en-US')} characters long.`;
  }
  if (holdsSecretKey(text)) return 'This holds a secret key (nsec). Notes are public: remove it.';

  return null;
}

/** What in a note looks like a token or a password. Only its writer knows whether it is one. */
export function suspectWords({ content, tags }: Draft): string[] {
  const words = [content, ...tags.flat()].flatMap((text) =>
    findSecrets(text).map(({ start, end }) => text.slice(start, end)),
  );

  return [...new Set(words)];
}

export function requestDraft(content: string): Draft {
  return { kind: KIND.note, content, tags: [] };
}

interface ThreadOptions {
  title: string;
  policy?: Policy;
  /** Makes it a side thread of this one. */
  parent?: { rootId: string; relay: string };
}

export function threadDraft(content: string, { title, policy, parent }: ThreadOptions): Draft {
  const tags = [HASHTAG, ['swarm', 'root']];

  if (parent) tags.push(['e', parent.rootId, parent.relay, 'root']);
  if (title.trim()) tags.push(['swarm-title', title.trim()]);
  if (policy && !parent) tags.push(['swarm-policy', policy]);

  return { kind: KIND.note, content, tags };
}

export interface RosterChange {
  key: string;
  change: 'add' | 'remove';
}

/** Other clients ignore the tag, so the text names the member too. They show the link as a name. */
export function describeRosterChange({ key, change }: RosterChange): string {
  return change === 'add'
    ? `Added nostr:${npub(key)} to the roster.`
    : `Removed nostr:${npub(key)} from the roster.`;
}

export interface ReplyOptions {
  rootId: string;
  parent: Pick<Note, 'id' | 'author' | 'mentions'>;
  relay: string;
  type?: string;
  subtask?: string;
  verdict?: 'ok' | 'reject';
  member?: RosterChange;
  /** The side thread whose outcome this reports. */
  quote?: { id: string; author: string };
}

export function replyDraft(content: string, options: ReplyOptions): Draft {
  const { rootId, parent, relay, type, subtask, verdict, member, quote } = options;
  const tags = [['e', rootId, relay, 'root']];

  if (parent.id !== rootId) tags.push(['e', parent.id, relay, 'reply']);
  tags.push(HASHTAG);

  if (type) tags.push(['swarm-type', type]);
  if (subtask?.trim()) tags.push(['swarm-subtask', subtask.trim()]);
  if (verdict) tags.push(['swarm-verdict', verdict]);
  if (member) tags.push(['swarm-member', member.key, member.change]);
  if (quote) tags.push(['q', quote.id, relay, quote.author]);

  const notified = [parent.author, ...parent.mentions, ...(member ? [member.key] : [])];
  for (const key of new Set(notified)) tags.push(['p', key]);

  return { kind: KIND.note, content, tags };
}

/** NIP-42. */
export function authDraft(relay: string, challenge: string): Draft {
  const tags = [
    ['relay', relay],
    ['challenge', challenge],
  ];
  return { kind: KIND.auth, content: '', tags };
}
