import * as v from 'valibot';

/* The people of a console, as its routes describe them. */

/** From the fewest rights to the most. */
export const ROLES = ['viewer', 'approver', 'admin'] as const;

export type Role = (typeof ROLES)[number];

/** Whoever holds the full access key. */
export const OWNER = 'owner';

/** Whoever holds the read-only key. */
export const VIEWER = 'viewer';

export function hasRole(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}

export const ACCESS_KEYS = ['full', 'read-only'] as const;

export type AccessKey = (typeof ACCESS_KEYS)[number];

/** A device or a passkey. */
const belongingSchema = v.object({ id: v.string(), label: v.string(), createdAt: v.string() });

export const personSchema = v.object({
  name: v.string(),
  role: v.picklist(ROLES),
  devices: v.array(belongingSchema),
  passkeys: v.array(belongingSchema),
  /** When the newest link that they have not used expires. */
  invitedUntil: v.nullable(v.string()),
});

export type Belonging = v.InferOutput<typeof belongingSchema>;
export type PersonEntry = v.InferOutput<typeof personSchema>;

export const accountSchema = v.object({
  ...personSchema.entries,
  /** The device that asks, or null if it came with an access key. */
  deviceId: v.nullable(v.string()),
});

export const teamSchema = v.object({
  items: v.array(personSchema),
  /** Whether each access key is switched on. */
  keys: v.record(v.picklist(ACCESS_KEYS), v.boolean()),
});

export const invitationSchema = v.object({
  name: v.string(),
  link: v.string(),
  expiresAt: v.string(),
});

export type Invitation = v.InferOutput<typeof invitationSchema>;

/** The page that an invitation opens. Its secret follows as the fragment, which no log records. */
export const JOIN_ROUTE = 'join';

/** The status of a change that must be sent again, with a passkey's signature in the header. */
export const NEEDS_PASSKEY = 428;
export const CONFIRMATION_HEADER = 'swarmdeck-passkey';

/** The same console under a name that takes passkeys, if this address is a loopback one. */
export function onLocalhost(address: URL): URL | null {
  if (!['127.0.0.1', '[::1]'].includes(address.hostname)) return null;
  return Object.assign(new URL(address), { hostname: 'localhost' });
}

/** Browsers allow passkeys only for a host name, and only over HTTPS or on `localhost`. */
export function whyNoPasskeysAt(address: URL): string | null {
  const { hostname, protocol } = address;
  const isName = !/^[\d.]+$|^\[/.test(hostname);
  if (/(^|\.)localhost$/.test(hostname) || (isName && protocol === 'https:')) return null;

  const local = onLocalhost(address);

  return local
    ? `Passkeys do not work at an IP address. Use ${local.origin} instead.`
    : 'Passkeys need a host name and HTTPS. Use the console’s https:// address, which --public-url sets.';
}

/** Someone who would answer, as far as their sign-in proves. */
export interface Approver {
  username: string;
  roles: string[];
  /** It is the console's name for them, and not a bus's. */
  isConsole?: boolean | undefined;
}

/** Who casts a vote. */
export interface Signer {
  /** Null where no name is proven. */
  identity: Approver | null;
  /** Their own name in the console. Null for a shared key, and for a page with no server. */
  account: string | null;
}

export function accountOf(person: { name: string } | undefined): string | null {
  return person === undefined || [OWNER, VIEWER].includes(person.name) ? null : person.name;
}
