// Who would answer a request in a page, and whether through the server.

import type { Config, Guardrails } from '../model/config.ts';
import type { Decision } from '../model/decision.ts';
import type { Identity, Link } from '../model/link.ts';
import { accountOf } from '../model/people.ts';
import { consoleIdentity } from './policy.ts';

export interface AnswerContext {
  link: Link | undefined;
  guardrails: Guardrails;
  readOnly: boolean;
  /** Whether the answer goes to the server, and not straight to the backend. */
  viaServer?: boolean;
  /** Set where the server itself takes the answer, under the name of the console's person. */
  person?: Identity;
  account?: string | null;
}

/** Whether the page has no server that records and signs what is decided on its bus. */
export function isAloneOnBus({ server, graymatter }: Config): boolean {
  return graymatter !== undefined && (server === undefined || graymatter.log === undefined);
}

export function isAnsweredByServer({ isRecorded, origin }: Decision, config: Config): boolean {
  if (config.server === undefined || origin === 'nostr') return false;
  return isRecorded || origin !== 'bus' || !isAloneOnBus(config);
}

export function answerContextOf(
  decision: Decision,
  link: Link | undefined,
  config: Config,
): AnswerContext {
  const { guardrails, readOnly, server, graymatter } = config;
  const isOurs =
    decision.origin === 'http' || (decision.origin === 'bus' && graymatter?.profile === 'built-in');

  return {
    link,
    guardrails,
    readOnly,
    account: accountOf(server?.person),
    viaServer: isAnsweredByServer(decision, config),
    person: isOurs && server ? consoleIdentity(server.person, guardrails) : undefined,
  };
}

/** Who would answer, or null if nobody is signed in. */
export function identityIn({ person, link }: AnswerContext): Identity | null {
  return link?.identity ?? person ?? null;
}
