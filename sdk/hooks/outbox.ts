import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { digestOf } from '../../src/protocol/digest.ts';
import { type Fields, isFields, parseJson, stringifyJson } from '../../src/protocol/json.ts';
import type { Api } from '../api.ts';
import { hasCode } from '../error.ts';
import type { ServerOptions } from '../types.ts';
import { gapBeside, lostIn } from './events.ts';
import { writeWhole } from './handOver.ts';
import type { SessionState } from './state.ts';

/** For each session. An event is under 20 kB, and most are under 2 kB. */
export const MAX_WAITING_EVENTS = 5000;

const EVENTS_PER_CALL = 25;

/** Stands for the server and the token, so that no event goes to another than its own. */
export function serverKey({ env, url, token, dataDir }: ServerOptions): string {
  const server = [url ?? env?.SWARMDECK_URL, token ?? env?.SWARMDECK_TOKEN, dataDir];
  return digestOf(server).slice(0, 12);
}

/** One session's masked events for one server, each in a file until that server has it. */
export class Outbox {
  readonly #folder: string;
  readonly #suffix: string;
  #files: string[];

  constructor(folder: string, key: string) {
    this.#folder = folder;
    this.#suffix = `.${key}.event`;
    this.#files = readdirSync(folder)
      .filter((name) => name.endsWith(this.#suffix))
      .map((name) => join(folder, name))
      .sort();
  }

  isEmpty(): boolean {
    return this.#files.length === 0;
  }

  /** Events are sent in the order of their names. */
  add(name: string, event: Fields): void {
    const file = join(this.#folder, name + this.#suffix);

    writeWhole(file, stringifyJson(event));
    this.#files.push(file);
  }

  /** Counts a session's lost inputs in a gap. False if it has none, or has had no event yet. */
  addGap(state: SessionState): boolean {
    const [ticket] = state.lost;
    if (ticket === undefined || state.blankGap === undefined) return false;

    this.add(ticket, gapBeside(state.blankGap.event, state.lost.length));
    state.lost = [];

    return true;
  }

  /** Past the limit, a gap takes the place of the oldest events. */
  trim(limit = MAX_WAITING_EVENTS): void {
    const excess = this.#files.length - limit;
    if (excess > 0) this.#replaceWithGap(this.#files.slice(0, excess + 1));
  }

  /** Throws if the server cannot be reached. What it refuses it would refuse again, so that is lost. */
  async sendNext(api: Api): Promise<void> {
    const files = this.#files.slice(0, EVENTS_PER_CALL);
    const events = files.map(readEvent);

    // A file is damaged if the machine lost power as it was written.
    const isDamaged = events.includes(undefined);
    const isTaken = !isDamaged && (await post(api, events));

    if (isTaken || events.every((event) => !event || lostIn(event))) this.#remove(files);
    else this.#replaceWithGap(files);
  }

  #replaceWithGap(files: string[]): void {
    const events = files.map(readEvent);
    const lost = events.reduce((sum, event) => sum + ((event && lostIn(event)) || 1), 0);
    const index = events.findLastIndex(Boolean);
    const [file, last] = [files[index], events[index]];

    if (file && last) writeWhole(file, stringifyJson(gapBeside(last, lost)));
    this.#remove(files.filter((each) => each !== file));
  }

  #remove(files: string[]): void {
    for (const file of files) rmSync(file, { force: true });
    this.#files = this.#files.filter((file) => !files.includes(file));
  }
}

/** Empties a session's folder, but for one file for each server: its only event, or a gap. */
export function keepOnlyGaps(folder: string): void {
  const keys = new Set<string>();

  for (const name of readdirSync(folder)) {
    const [, key] = /\.(\w+)\.event$/.exec(name) ?? [];

    if (key === undefined) rmSync(join(folder, name), { force: true });
    else keys.add(key);
  }

  for (const key of keys) new Outbox(folder, key).trim(1);
}

function readEvent(file: string): Fields | undefined {
  try {
    const event = parseJson(readFileSync(file, 'utf8'));
    return isFields(event) ? event : undefined;
  } catch {
    return undefined;
  }
}

async function post(api: Api, body: unknown): Promise<boolean> {
  try {
    await api.call({ method: 'POST', path: 'v1/events', body, reply: v.unknown() });
    return true;
  } catch (error) {
    if (hasCode(error, 'unreachable')) throw error;
    return false;
  }
}
