import type { IncomingMessage } from 'node:http';
import { OWNER, type Role, VIEWER } from '../../src/model/people.ts';
import type { Database } from '../db/database.ts';
import { listDevices } from '../people/devices.ts';
import { isKeyOn } from '../people/people.ts';

/** How a person got in: with a device of their own, or else with an access key. */
export interface Session {
  name: string;
  role: Role;
  deviceId?: string;
}

/** A response or a socket that may stay open. */
export interface Connection {
  readonly destroyed: boolean;
  destroy(): unknown;
  once(event: 'close', listener: () => void): unknown;
}

export const KEY_SESSIONS = {
  full: { name: OWNER, role: 'admin' },
  'read-only': { name: VIEWER, role: 'viewer' },
} satisfies Record<string, Session>;

/** Finds who is signed in, and cuts off the connections of those who no longer are. */
export class Sessions {
  /** Servers that share a database share this cookie, whatever their ports. */
  readonly cookieName: string;
  readonly #database: Database;
  readonly #open = new Map<Connection, Session>();

  constructor(database: Database, publicKey: string) {
    this.#database = database;
    this.cookieName = `swarmdeck-device-${publicKey.slice(0, 8)}`;
  }

  /** Cookies ignore ports, so the name keeps apart two consoles on one host, unless they are one. */
  keyCookieName({ socket }: IncomingMessage): string {
    return this.#database.kind === 'postgres'
      ? `${this.cookieName}-key`
      : `swarmdeck-${socket.localPort}`;
  }

  async ofDevices(secrets?: string[]): Promise<Session[]> {
    const devices = await listDevices(this.#database.sql, secrets);
    return devices.map(({ id, person, role }) => ({ name: person, role, deviceId: id }));
  }

  /** Empty if that key is switched off. */
  async ofKey(key: keyof typeof KEY_SESSIONS | undefined): Promise<Session[]> {
    return key && (await isKeyOn(this.#database.sql, key)) ? [KEY_SESSIONS[key]] : [];
  }

  watch(connection: Connection, session: Session): void {
    if (connection.destroyed) return;

    this.#open.set(connection, session);
    connection.once('close', () => this.#open.delete(connection));
  }

  /** The server runs this every second, so that it sees the changes of other processes too. */
  async cutLapsed(): Promise<void> {
    const open = [...this.#open];
    if (open.length === 0) return;

    const all = await Promise.all([this.ofDevices(), this.ofKey('full'), this.ofKey('read-only')]);
    const valid = new Set(all.flat().map(fingerprint));

    for (const [connection, session] of open) {
      if (!valid.has(fingerprint(session))) connection.destroy();
    }
  }
}

function fingerprint({ name, role, deviceId }: Session): string {
  return `${deviceId ?? name} ${role}`;
}
