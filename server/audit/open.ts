import { sourceOf } from '../../src/decisions/decision.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import { readFact, writeFact } from '../db/facts.ts';
import { backendOf, ownBackends, type StoreDeps } from '../decisions/scope.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { Parts } from '../parts.ts';
import { notesOn } from './requestNotes.ts';
import { AuditTrail } from './trail.ts';

const RETRY_MS = 5000;

/** From here on, every change to a request is in the audit trail. */
export async function openAudit(store: RequestStore, parts: Parts): Promise<AuditTrail> {
  const { deps } = store;
  const trail = new AuditTrail(deps.database, deps.secret);

  store.onSave(async ({ sql }, record, before) => {
    const request = { id: record.id, backend: backendOf(sourceOf(record), deps) };

    if (record.erased) await trail.eraseContent(sql, request);
    for (const note of notesOn(record, before)) await trail.append(sql, { ...note, request });
  });

  // A server must start on a full disk. It then notes its policy as soon as it can.
  let noting = auditPolicy(trail, deps);
  await noting.catch(() => {});

  parts.repeat(RETRY_MS, () => {
    noting = noting.catch(() => auditPolicy(trail, deps));
    return noting;
  });

  return trail;
}

/** The policy comes from the config file, so a change shows when a server starts. */
async function auditPolicy(trail: AuditTrail, deps: StoreDeps): Promise<void> {
  const { database, guardrails } = deps;
  const fact = `policy of ${digestOf(ownBackends(deps))}`;
  const digest = digestOf(guardrails);

  if ((await readFact(database.sql, fact)) === digest) return;

  await database.write(async ({ sql }) => {
    await writeFact(sql, fact, digest);
    await trail.append(sql, { type: 'policy', by: '(config file)', details: guardrails });
  });
}
