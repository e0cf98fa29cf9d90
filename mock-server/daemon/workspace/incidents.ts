import { keepNewest } from '../../support/bounded.ts';
import { type Database, timestamp } from '../database.ts';
import { notOk } from '../errors.ts';
import { record } from '../eventLog.ts';
import type { Incident } from '../wire.ts';

const MAX_INCIDENTS = 500;
const MAX_COMMAND_LENGTH = 400;

export interface IncidentFields extends Pick<Incident, 'rule' | 'action' | 'command' | 'reason'> {
  projectId: string;
  sessionId?: string | null;
}

export function openIncident(db: Database, fields: IncidentFields): Incident {
  const { projectId, sessionId = null, rule, action, reason } = fields;
  const payload = { rule, action, command: fields.command.slice(0, MAX_COMMAND_LENGTH), reason };
  const { seq, ts } = record(db, { type: 'incident.opened', projectId, sessionId, payload });

  const incident = { seq, ts, projectId, sessionId, acked: null, ...payload };
  db.incidents.push(incident);
  keepNewest(db.incidents, MAX_INCIDENTS);
  return incident;
}

export function openIncidents(db: Database): Incident[] {
  return db.incidents.filter((incident) => incident.acked === null);
}

function suggestionFor({ rule, action, reason }: Incident): object {
  const isRule = action === 'ask' || action === 'deny';

  return {
    title: `Learn from ${rule.replaceAll('_', ' ')}`,
    toml: isRule ? `[rules]\n${rule} = "deny"` : null,
    lesson: reason,
  };
}

/** The newest first. `count` covers the alike rows of this list alone. */
export function describeIncidents(incidents: Incident[], limit: number): object[] {
  const shown = incidents.toReversed().slice(0, limit);

  return shown.map((incident) => ({
    ...incident,
    count: shown.filter(
      ({ rule, command }) => rule === incident.rule && command === incident.command,
    ).length,
    suggestion: suggestionFor(incident),
  }));
}

/** It emits no event. */
export function acknowledge(db: Database, seq: number): void {
  const incident = db.incidents.find((candidate) => candidate.seq === seq);
  if (!incident) throw notOk(404, 'no such incident');
  incident.acked ??= timestamp(db);
}
