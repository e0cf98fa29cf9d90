import * as v from 'valibot';
import type { Fact, Item, SourceId } from './item.ts';

export type LinkState = 'connecting' | 'live' | 'stalled' | 'down' | 'sign-in';

export interface Diagnosis {
  cause: string;
  remedy: string;
}

/** A span in which events may have been missed and cannot be replayed. */
export interface Gap {
  from: number;
  to: number;
  reason: string;
}

export const identitySchema = v.object({
  username: v.string(),
  displayName: v.string(),
  principalId: v.nullable(v.string()),
  /** Only what the server's sign-in reply or token granted. */
  roles: v.array(v.string()),
});

export interface Identity extends v.InferOutput<typeof identitySchema> {
  /** It is the console's name for them, and not a bus's. */
  isConsole?: boolean;
}

/** What a backend lets a person do, beyond answering. Views show a control only when offered. */
export type Offer = 'sign-in' | 'roll-call' | 'follow-workflow' | 'open-approval' | 'older-events';

/** One of several peers behind a link. */
export interface RelayStatus {
  url: string;
  state: LinkState;
  catchingUp: boolean;
  /** What is wrong, or why its history may be incomplete. */
  trouble: string | null;
  /** Set while the relay wants to know who we are. Answering tells it the viewer's key. */
  challenge: string | null;
}

/** The page's connection to the server's records of one source's requests. */
export interface RecordStreamStatus {
  /** `outdated`: the server now has other settings, or another build, than this page. */
  state: 'connecting' | 'live' | 'down' | 'outdated';
  /** Why it is down or, if it is live, why some requests are kept from this person. */
  reason: string | null;
}

/** The part of a link that its source reports. */
export interface LinkStatus {
  state: LinkState;
  /** Connected, but still loading what it missed. Nothing can be approved meanwhile. */
  catchingUp: boolean;
  /** A few words for the status bar: "seq 4,812", "1 of 2 relays". */
  detail: string | null;
  /** What is wrong. A live link may have problems too, such as a topic that was refused. */
  problems: Diagnosis[];
  /** Why the count of open decisions may be too low, as whole sentences. */
  blindSpots: string[];
  offers: Offer[];
  /** Named abilities of this backend's version, for the views that belong to one protocol. */
  features: string[];
  /** The workflows whose own topics are being followed. */
  followedWorkflows?: string[];
  facts: Fact[];
  relays?: RelayStatus[];
  /** Absent where no server keeps this source's requests. */
  records?: RecordStreamStatus;
}

export interface RefusedFrames {
  reason: string;
  count: number;
  lastAt: number;
}

/** Whether we can hear a backend: kept apart from what we last heard. Its key is the source id. */
export interface Link extends Item, LinkStatus {
  id: SourceId;
  name: string;
  /** When `state` last changed. */
  since: number;
  /** When anything, a keep-alive included, last arrived. */
  heardAt: number | null;
  /** Events are arriving faster than they can be taken in. */
  behind: boolean;
  identity: Identity | null;
  gaps: Gap[];
  /** When the last gap began, for as long as agents have not had time to speak since it ended. */
  recentGapFrom: number | null;
  refusals: RefusedFrames[];
  /** How many of each kind of thing were dropped to stay within a cap. */
  evictions: { what: string; count: number }[];
}

export const CONNECTING: LinkStatus = {
  state: 'connecting',
  catchingUp: false,
  detail: null,
  problems: [],
  blindSpots: [],
  offers: [],
  features: [],
  facts: [],
};

/** Whether what the source shows can be taken as true now. */
export function isCurrent(link: Pick<Link, 'state' | 'catchingUp'> | undefined): boolean {
  return link?.state === 'live' && !link.catchingUp;
}

export const PAGE_OUTDATED =
  'The server has new settings or a new version. Reload this page to go on.';

/** Why the server's records cannot be taken as true now, or null if they can. */
export function whyRecordsLag({ state, reason }: RecordStreamStatus): string | null {
  const reasons = {
    live: null,
    connecting: 'Requests are still being loaded from the Swarmdeck server.',
    down: reason ?? 'The Swarmdeck server is not connected, so requests may be out of date.',
    outdated: PAGE_OUTDATED,
  };

  return reasons[state];
}

/** Why a source may have requests that we do not hold, as whole sentences. */
export function blindSpotsOf(link: Link): string[] {
  const ofRecords = link.records && (whyRecordsLag(link.records) ?? link.records.reason);
  return ofRecords ? [...blindSpotsOfBackend(link), ofRecords] : blindSpotsOfBackend(link);
}

function blindSpotsOfBackend({ name, state, catchingUp, behind, blindSpots }: Link): string[] {
  if (state === 'sign-in') return [`${name} shows its requests only after you sign in.`];
  if (state !== 'live') return [`${name} is not connected, so its requests may be missing.`];
  if (catchingUp) return [`${name} is still catching up.`, ...blindSpots];
  if (!behind) return blindSpots;

  return [
    `Events from ${name} are arriving late, so newer requests may be missing.`,
    ...blindSpots,
  ];
}
