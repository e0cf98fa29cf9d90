import * as v from 'valibot';
import type { Activity } from '../../model/activity.ts';
import { keyOf } from '../../model/item.ts';
import { maskJson } from '../../protocol/mask/index.ts';
import { eventSchema, timeOf } from '../../sessions/event.ts';
import { activityOf } from '../../sources/swarmd/rest/activity.ts';
import { route, statusOf } from '../../sources/swarmd/rest/client.ts';
import { projectSchema } from '../../sources/swarmd/rest/state.ts';
import { hasDaemon } from '../config.ts';
import { mirrors } from '../mirror.ts';
import { daemon } from './connection.ts';

const EVENT_KEY = /^swarmd:(\d{1,15})(?:@(\d+))?$/;

/** A daemon event that this browser does not hold. Null if the key names none. */
export async function fetchDaemonEvent(key: string): Promise<Activity | null> {
  const [, seq, linkedAt] = EVENT_KEY.exec(key) ?? [];
  if (seq === undefined || !hasDaemon()) return null;

  const [reply, projects] = await Promise.all([
    daemon()
      .get(route(['events', seq]), v.unknown())
      .catch((error: unknown) => (statusOf(error) === 404 ? null : Promise.reject(error))),
    daemon().get(route(['projects']), v.array(projectSchema)),
  ]);
  if (reply === null) return null;

  const event = v.parse(eventSchema, maskJson(reply));
  const at = timeOf(event, Number(linkedAt ?? 0));

  // A new database uses the same numbers for other events.
  if (linkedAt !== undefined && at !== Number(linkedAt)) return null;

  const { rows: sessions } = mirrors.live.tables.sessions.store.getState();

  return activityOf(
    event,
    at,
    { nameOf: (id) => projects.find((project) => project.id === id)?.name ?? null },
    {
      party(id) {
        const agentKey = keyOf('swarmd', id);
        return { name: sessions.get(agentKey)?.title ?? id, agentKey };
      },
    },
  );
}
