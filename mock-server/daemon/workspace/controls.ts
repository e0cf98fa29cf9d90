import type { Database } from '../database.ts';
import type * as wire from '../wire.ts';
import { acquireClaim, type ClaimFields, orphanClaim, releaseClaim } from './claims.ts';
import { acknowledge, type IncidentFields, openIncident } from './incidents.ts';
import { ensureProject } from './projects.ts';
import { openPullRequest, type PullRequestFields } from './pullRequests.ts';
import {
  acquireResource,
  type ProcessFields,
  type ResourceFields,
  startProcess,
} from './resources.ts';
import { type GateFields, type HandoffFields, recordGate, recordHandoff } from './tasks.ts';

type InProject<Fields> = Omit<Fields, 'projectId'>;

/** Fills one project's workspace. Each control leaves the events that the real action would. */
export interface ProjectControls {
  id: string;
  root: string;
  claim(fields: InProject<ClaimFields>): wire.WireClaim;
  orphan(claim: wire.WireClaim): void;
  release(task: string): void;
  /** Pass `projectId: null` for a resource of the whole machine. */
  resource(fields: ResourceFields): wire.Resource;
  process(fields: InProject<ProcessFields>): wire.Process;
  incident(fields: InProject<IncidentFields>): wire.Incident;
  acknowledge(seq: number): void;
  /** Adds a task to the project's list, or changes the one with that id. */
  task(fields: Pick<wire.Task, 'id'> & Partial<wire.Task>): void;
  requireGates(...gates: string[]): void;
  gate(fields: InProject<GateFields>): wire.GateRun;
  handoff(fields: HandoffFields): wire.Handoff;
  pullRequest(fields: PullRequestFields): wire.PullRequest;
}

export function projectControls(db: Database, name?: string): ProjectControls {
  const row = ensureProject(db, name);
  const { id: projectId, root } = row.project;

  return {
    id: projectId,
    root,
    claim: (fields) => acquireClaim(db, { projectId, ...fields }),
    orphan: (claim) => orphanClaim(db, claim),
    release: (task) => releaseClaim(db, projectId, task, true),
    resource: (fields) => acquireResource(db, { projectId, ...fields }),
    process: (fields) => startProcess(db, { projectId, ...fields }),
    incident: (fields) => openIncident(db, { projectId, ...fields }),
    acknowledge: (seq) => acknowledge(db, seq),

    task(fields) {
      const listed = row.tasks.find((task) => task.id === fields.id);
      if (listed) Object.assign(listed, fields);
      else
        row.tasks.push({
          title: fields.id,
          depends: [],
          status: 'todo',
          milestone: null,
          ...fields,
        });
    },

    requireGates(...gates) {
      row.requiredGates = gates;
    },

    gate: (fields) => recordGate(db, { projectId, ...fields }),
    handoff: (fields) => recordHandoff(db, row, fields),
    pullRequest: (fields) => openPullRequest(db, row, fields),
  };
}
