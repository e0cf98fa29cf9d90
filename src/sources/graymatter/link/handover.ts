import * as v from 'valibot';
import { type HandoverRequest, handoverSchema } from '../../../model/watch.ts';
import { inputSchema } from '../input.ts';
import type { Backend } from './registry.ts';
import { type BusUplink, isBroker, settingsOf } from './uplink.ts';

const MAY_BE_MISSING = 'Earlier requests may be missing';

/**
 * Topics replay nothing, so this asks our own server for the decisions that it saw meanwhile.
 * Returns since when the server has listened without a break, or null if it is not listening.
 */
export async function takeHandover({ uplink, rest, findings }: Backend): Promise<number | null> {
  const { watch } = settingsOf(uplink);

  if (watch === undefined) {
    findings.blindSpot('watch', `${MAY_BE_MISSING}: nothing keeps watch while no page is open.`);
    return null;
  }

  const reply = await rest.postTo(new URL(watch, uplink.baseUrl), credentialsOf(uplink));
  if (rest.closed) return null;

  const handover = v.safeParse(handoverSchema, reply.ok ? reply.body : undefined);

  if (!handover.success) {
    const reason = reply.ok ? 'Its reply was unreadable' : reply.reason;
    findings.blindSpot('watch', `${MAY_BE_MISSING}: the server handed nothing over. ${reason}.`);
    return null;
  }

  const { entries, watchingSince, problem } = handover.output;

  for (const { input, at } of entries) {
    const parsed = v.safeParse(inputSchema, input);

    if (!parsed.success) uplink.refuse('bad-handover');
    else if (parsed.output.kind === 'event') uplink.emit(parsed.output, at);
  }

  const flaw = problem ?? (watchingSince === null ? 'The server is not keeping watch.' : null);
  findings.blindSpot('watch', flaw && `${MAY_BE_MISSING}. ${flaw}`);

  return watchingSince;
}

function credentialsOf(uplink: BusUplink): HandoverRequest {
  const { credential } = uplink;
  if (credential === null) return {};

  return isBroker(uplink)
    ? { login: credential.identity.username, passcode: credential.secret }
    : { token: credential.secret };
}
