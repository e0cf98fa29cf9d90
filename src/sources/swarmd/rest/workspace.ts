import * as v from 'valibot';
import {
  count,
  flag,
  numberOrNull,
  sequenceNumber,
  text,
  textOrNull,
  texts,
  timeOrNull,
} from '../../../sessions/fields.ts';
import { spendSchema } from './spend.ts';
import { claimSchema, projectSchema } from './state.ts';

/** The daemon writes -1 for a count that it could not make. */
const countOrNull = v.pipe(
  numberOrNull,
  v.transform((value) => (value === null || value < 0 ? null : value)),
);

const worktreeSchema = v.object({
  path: v.string(),
  branch: textOrNull,
  head: text,
  main: flag,
  /** Changed files that git tracks. New files are not counted. */
  dirty: countOrNull,
  ahead: countOrNull,
});

const resourceSchema = v.object({
  name: v.string(),
  kind: text,
  /** Null for one that is held across the whole machine. */
  projectId: textOrNull,
  owner: text,
  pid: numberOrNull,
  port: numberOrNull,
  expiresAt: timeOrNull,
});

const processSchema = v.object({
  pid: v.number(),
  projectId: text,
  sessionId: textOrNull,
  name: text,
  port: numberOrNull,
  cwd: text,
  cmd: text,
  owner: text,
  startedAt: timeOrNull,
});

/** The part of the daemon's state that the workspace shows. */
export const workspaceSchema = v.object({
  projects: v.array(projectSchema),
  worktrees: v.record(v.string(), v.array(worktreeSchema)),
  claims: v.array(claimSchema),
  resources: v.array(resourceSchema),
  processes: v.array(processSchema),
  openIncidents: count,
  spend: spendSchema,
});

export const incidentsSchema = v.array(
  v.object({
    seq: sequenceNumber,
    ts: timeOrNull,
    projectId: text,
    sessionId: textOrNull,
    acked: timeOrNull,
    rule: text,
    /** "ask", "deny", "failed" or "orphaned". Later releases add more. */
    action: text,
    command: text,
    reason: text,
    suggestion: v.fallback(v.nullable(v.object({ lesson: text, toml: textOrNull })), null),
  }),
);

export const gatesSchema = v.object({
  required: texts,
  /** Newest first. */
  runs: v.array(
    v.object({
      id: v.number(),
      task: text,
      gate: text,
      verdict: v.picklist(['pass', 'fail']),
      rubric: text,
      evidence: textOrNull,
      createdAt: timeOrNull,
    }),
  ),
});

export const handoffsSchema = v.array(
  v.object({
    task: text,
    done: text,
    remaining: text,
    files: texts,
    verify: textOrNull,
    by: textOrNull,
    createdAt: timeOrNull,
  }),
);

export const pullRequestsSchema = v.array(
  v.object({
    projectId: v.string(),
    number: v.number(),
    repo: text,
    title: text,
    branch: text,
    author: text,
    url: text,
    draft: flag,
    mergeable: flag,
    checks: v.fallback(v.nullable(v.picklist(['pass', 'fail', 'pending', 'none'])), null),
    review: v.fallback(v.nullable(v.picklist(['approved', 'changes', 'none'])), null),
    createdAt: timeOrNull,
  }),
);

export type Workspace = v.InferOutput<typeof workspaceSchema>;
export type Worktree = v.InferOutput<typeof worktreeSchema>;
export type Resource = v.InferOutput<typeof resourceSchema>;
export type Process = v.InferOutput<typeof processSchema>;
export type Incident = v.InferOutput<typeof incidentsSchema>[number];
export type Gates = v.InferOutput<typeof gatesSchema>;
export type GateRun = Gates['runs'][number];
export type Handoff = v.InferOutput<typeof handoffsSchema>[number];
export type PullRequest = v.InferOutput<typeof pullRequestsSchema>[number];
