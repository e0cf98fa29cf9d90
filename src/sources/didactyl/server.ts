import * as v from 'valibot';
import type { ServerSource, SettingsOf } from '../kit/server.ts';
import { repeatable, SocketUrl } from '../kit/settings.ts';
import { didactylSchema } from './config.ts';
import { type Parsed, parseKey, parseNoteId } from './nostr/identifiers.ts';

/** Checked here, or a secret key that was pasted by mistake would be served to every page. */
function nostrName(parse: (text: string) => Parsed): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.rawCheck(({ dataset, addIssue }) => {
      const parsed = dataset.typed ? parse(dataset.value) : undefined;
      if (parsed?.ok === false) addIssue({ message: parsed.reason.replace(/\.$/, '') });
    }),
  );
}

const NostrKey = nostrName(parseKey);
const NostrKeys = v.optional(repeatable(NostrKey), []);

/** Past the safe integers, a number has lost digits by the time it is read. */
const KnownAnswer = v.pipe(
  v.union([v.string(), v.pipe(v.number(), v.safeInteger('Expected this answer in quotes'))]),
  v.transform(String),
);

export const didactylSettings = {
  relay: repeatable(SocketUrl),
  didactyl: v.strictObject({
    ...didactylSchema.entries,
    relays: v.optional(repeatable(SocketUrl), []),
    admins: NostrKeys,
    queens: NostrKeys,
    trusted: NostrKeys,
    roster: NostrKeys,
    viewer: v.optional(NostrKey),
    answers: v.optional(v.record(nostrName(parseNoteId), KnownAnswer), {}),
  }),
};

export const didactyl: ServerSource<SettingsOf<typeof didactylSettings>> = {
  id: 'didactyl',
  flags: [{ usage: '--relay <ws url>', help: 'A Nostr relay; repeatable', repeatable: true }],
  summary: ({ relay }) => (relay?.length ? `Relays: ${relay.join(', ')}` : undefined),
  pageConfig: ({ didactyl, relay }) => ({ ...didactyl, relays: relay }),
};
