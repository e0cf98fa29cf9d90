import {
  type Policy,
  type SettingChange,
  THREAD_SETTINGS_KEY,
  type ThreadSettings,
} from '../../../model/thread.ts';
import type { DidactylConfig } from '../config.ts';
import { type Parsed, parseKey, parseNoteId, relayUrl } from '../nostr/identifiers.ts';

/** The configuration, and on top of it what the viewer has changed in the page. */
export class Settings {
  /** What in the configuration could not be read, as sentences. */
  readonly mistakes: string[] = [];
  readonly #configured: ThreadSettings;
  readonly #configuredAnswers = new Map<string, string>();
  readonly #changes = new Map<string, { serial: number; change: SettingChange }>();
  #serial = 0;
  current: ThreadSettings;

  constructor(config: DidactylConfig) {
    const read = (name: string, texts: string[], parse: (text: string) => Parsed): string[] => {
      const values = texts.map(parse).flatMap((parsed, index) => {
        if (parsed.ok) return parsed.value;

        this.mistakes.push(`Entry ${index + 1} of didactyl.${name} is ignored. ${parsed.reason}`);
        return [];
      });
      return [...new Set(values)];
    };

    const configured = {
      relays: read('relays', config.relays, parseRelay),
      admins: read('admins', config.admins, parseKey),
      queens: read('queens', config.queens, parseKey),
      trusted: read('trusted', config.trusted, parseKey),
      roster: read('roster', config.roster, parseKey),
    };

    for (const [id, answer] of Object.entries(config.answers)) {
      const parsed = parseNoteId(id);
      if (parsed.ok) this.#configuredAnswers.set(parsed.value, answer);
      else this.mistakes.push(`A key of didactyl.answers is ignored. ${parsed.reason}`);
    }

    this.#configured = {
      key: THREAD_SETTINGS_KEY,
      id: 'settings',
      source: 'didactyl',
      ...configured,
      configured,
      viewer: read('viewer', config.viewer ? [config.viewer] : [], parseKey)[0] ?? null,
      policyOverride: null,
      staleAfterSeconds: config.staleAfter,
    };
    this.current = this.#configured;
  }

  get nextSerial(): number {
    return this.#serial + 1;
  }

  answerFor(rootId: string): string | null {
    const change = this.#changes.get(`answer:${rootId}`)?.change;
    const answer = change?.name === 'answer' ? change.value : this.#configuredAnswers.get(rootId);

    return answer?.trim() || null;
  }

  /** The policy that the viewer chose for this one thread. */
  policyFor(rootId: string): Policy | null {
    const change = this.#changes.get(`policy:${rootId}`)?.change;
    return change?.name === 'policy' ? change.value : null;
  }

  isInForce(serial: number, change: SettingChange): boolean {
    return this.#changes.get(slotOf(change))?.serial === serial;
  }

  /** False if the same or a later change to that setting is already in force. */
  apply(serial: number, change: SettingChange): boolean {
    if (serial <= (this.#changes.get(slotOf(change))?.serial ?? 0)) return false;

    this.#changes.set(slotOf(change), { serial, change });
    this.#serial = Math.max(this.#serial, serial);

    const inOrder = [...this.#changes.values()].sort((a, b) => a.serial - b.serial);
    this.current = inOrder.map((entry) => entry.change).reduce(withChange, this.#configured);
    return true;
  }
}

export function parseRelay(text: string): Parsed {
  const value = relayUrl(text);
  const reason = 'A relay’s address starts with ws:// or wss://, and holds no user name.';

  return value ? { ok: true, value } : { ok: false, reason };
}

function slotOf(change: SettingChange): string {
  if ('rootId' in change && change.rootId) return `${change.name}:${change.rootId}`;
  return 'entry' in change ? `${change.name}:${change.entry}` : change.name;
}

function withChange(settings: ThreadSettings, change: SettingChange): ThreadSettings {
  switch (change.name) {
    case 'answer':
      return settings;
    case 'policy':
      return change.rootId ? settings : { ...settings, policyOverride: change.value };
    case 'viewer':
      return { ...settings, viewer: change.value ?? settings.viewer };
    default: {
      const { name, entry, listed } = change;
      return listed ? { ...settings, [name]: [...new Set([...settings[name], entry])] } : settings;
    }
  }
}
