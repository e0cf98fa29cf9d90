import { digestOf } from '../../../protocol/digest.ts';
import { clip } from '../../../protocol/json.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import type { UnreadableRequest } from '../input.ts';

/* A frame that cannot be parsed is searched as text. Wrappers may have escaped its quotes. */

const ASKS = /swarm\.deploy\.requested|requiresHumanApproval\\*"\s*:\s*\\*"?true/;
const COMMAND = /swarm\.command\.requested/;
const NAMES_ENVIRONMENT = /(?:environment|deploymentTarget)\\*"\s*:\s*\\*"(?!none)|production/;

const CAUSES = {
  'too-large': 'It is larger than 1 MiB.',
  'too-deep': 'Its JSON is nested too deeply.',
  'bad-json': 'It is not valid JSON. It may be cut off, or hold NaN, Infinity or a comment.',
  'bad-encoding': 'It is not UTF-8 text.',
  'unknown-shape': 'It is in no form that the bus defines.',
  'bad-field: timestamp': 'Its timestamp is in an unknown form. Send it as 2026-05-01T12:00:00Z.',
};

/** The notice for a refused frame that recognisably asks for something. It quotes only ids. */
export function unreadableRequest(body: string, reason: string): UnreadableRequest | undefined {
  if (!ASKS.test(body) && !(COMMAND.test(body) && NAMES_ENVIRONMENT.test(body))) return undefined;

  const source = body.slice(Math.max(0, body.search(/"source\\*"/)));
  const sender = valueIn(source, 'agentId') ?? valueIn(source, 'instanceId') ?? 'An unknown sender';
  const thread = valueIn(body, 'correlationId');
  const name =
    valueIn(body, 'eventId') ?? digestOf([sender, thread, reason, body.length]).slice(0, 16);

  // The same event, sent again in good form, must not pass for a repeat of this one.
  const id = `unreadable-${name}`;

  return { kind: 'unreadable', id, thread: thread ?? id, sender, cause: causeOf(reason) };
}

function valueIn(body: string, field: string): string | undefined {
  const value = new RegExp(String.raw`"${field}\\*"\s{0,8}:\s{0,8}\\*"([^"\\\0]{1,200})`).exec(
    body,
  )?.[1];
  return value && clip(maskText(value), 200);
}

function causeOf(reason: string): string {
  const [kind, field] = reason.split(': ');
  const known = Object.entries(CAUSES).find(([each]) => each === reason)?.[1];

  return known ?? `Its ${field} is ${kind === 'missing-field' ? 'missing' : 'not valid'}.`;
}
