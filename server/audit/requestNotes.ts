import { displayName } from '../../src/decisions/actor.ts';
import { isOpen, productionTargetIn, type RequestRecord } from '../../src/decisions/record.ts';
import { fields } from '../../src/protocol/json.ts';
import type { AuditNote } from './trail.ts';

/** What one change to a request adds to the audit trail, in the order in which it happened. */
export function notesOn(record: RequestRecord, before: RequestRecord | undefined): AuditNote[] {
  if (record.erased) return before?.erased ? [] : [{ type: 'erasure', by: record.erased.by }];

  const { ruling, revocation, outcome, state } = record;
  const notes: AuditNote[] = before ? [] : [requestNote(record)];

  for (const { by } of added(record.reveals, before?.reveals)) notes.push({ type: 'reveal', by });

  for (const vote of added(record.votes, before?.votes)) {
    const { by, choice, standing, ...content } = vote;

    notes.push({ type: 'vote', by, details: { choice }, content });
    if (standing) notes.push({ type: 'standing-approval', by, content: standing });
  }

  if (ruling && !before?.ruling) {
    const { by, basis, approvers, policy, ...content } = ruling;
    notes.push({ type: 'ruling', by, details: { state, basis, approvers, policy }, content });
  } else if (!isOpen(record) && (before === undefined || isOpen(before))) {
    notes.push({ type: 'closed', by: null, details: { state } });
  } else if (before && isOpen(record) && !isOpen(before)) {
    notes.push({ type: 'reopened', by: askerOf(record) });
  }

  if (revocation && !before?.revocation) {
    notes.push({ type: 'revocation', by: revocation.by, content: revocation });
  }

  if (outcome && outcome.status !== before?.outcome?.status) {
    notes.push({ type: 'outcome', by: outcome.by, details: { status: outcome.status } });
  }

  // On a bus anyone can cause remarks without end. Elsewhere they tell what a person did.
  for (const remark of record.origin === 'bus' ? [] : added(record.remarks, before?.remarks)) {
    notes.push({ type: 'remark', by: null, content: { remark } });
  }

  return [...notes, ...alarmNotes(record, before)];
}

function requestNote(record: RequestRecord): AuditNote {
  const { origin, kind, revision, card } = record;
  const { title, facts, exhibits, form } = card;

  return {
    type: 'request',
    by: askerOf(record),
    details: { origin, kind, revision, isProduction: productionTargetIn(record) !== null },
    content: { title, facts, exhibits, form },
  };
}

function alarmNotes({ alarms }: RequestRecord, before: RequestRecord | undefined): AuditNote[] {
  return alarms.flatMap(({ cause, text, at, acknowledged }): AuditNote[] => {
    const known = before?.alarms.find((old) => old.cause === cause && old.at === at);

    if (!known) return [{ type: 'alarm', by: null, details: { cause }, content: { text } }];
    if (!acknowledged || known.acknowledged) return [];

    return [{ type: 'alarm-acknowledged', by: acknowledged.by, details: { cause } }];
  });
}

function askerOf({ token, asker }: RequestRecord): string {
  return token ?? displayName(asker);
}

function added<Item>(items: Item[], earlier: Item[] = []): Item[] {
  const known = new Set(earlier.map(identityOf));
  return items.filter((item) => !known.has(identityOf(item)));
}

/** A stored record has been through a schema, which may have put its fields in another order. */
function identityOf(item: unknown): unknown {
  const { id, by, at } = fields(item);
  return typeof item === 'string' ? item : (id ?? `${by} ${at}`);
}
