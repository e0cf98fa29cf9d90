import * as v from 'valibot';
import type { Profile } from '../../../model/thread.ts';
import type { NostrEvent } from '../nostr/event.ts';
import { firstLine } from '../threads/note.ts';

export type ProfileContent = Pick<Profile, 'name' | 'about' | 'agent' | 'specialties' | 'nip05'>;

const MAX_NAME_LENGTH = 60;
const MAX_ABOUT_LENGTH = 500;
const MAX_SPECIALTIES = 30;

const text = v.fallback(v.optional(v.pipe(v.string(), v.trim()), ''), '');

const contentSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    display_name: text,
    name: text,
    about: text,
    nip05: text,
    agent: v.optional(v.unknown()),
    specialty: v.fallback(v.optional(v.array(v.unknown()), []), []),
  }),
);

const EMPTY = parse('{}');

/** A name is read once for every row that its owner appears in. */
const parsed = new WeakMap<NostrEvent, ProfileContent>();

export function parseProfile(event: NostrEvent | undefined): ProfileContent {
  if (!event) return EMPTY;

  const description = parsed.get(event) ?? parse(event.content);
  parsed.set(event, description);
  return description;
}

function parse(content: string): ProfileContent {
  const result = v.safeParse(contentSchema, content);
  if (!result.success) return EMPTY;

  const { display_name, name, about, nip05, agent, specialty } = result.output;
  const specialties = specialty.filter((entry) => typeof entry === 'string');

  return {
    name: firstLine(display_name || name, MAX_NAME_LENGTH) || null,
    about: about.slice(0, MAX_ABOUT_LENGTH) || null,
    agent: agent === true,
    specialties: [...new Set(specialties)].slice(0, MAX_SPECIALTIES),
    nip05: nip05 || null,
  };
}
