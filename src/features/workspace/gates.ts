import type { GateRun, Gates } from '../../store/daemon/workspace.ts';

export interface GateStatus {
  name: string;
  /** The run that decides it, or null for a required gate that has not been run. */
  latest: GateRun | null;
  earlierFailures: number;
}

/** The required gates of a task, and then any other that has been run on it. */
export function gatesOf({ required, runs }: Gates, task: string): GateStatus[] {
  const own = runs.filter((run) => run.task === task);
  const names = new Set([...required, ...own.map(({ gate }) => gate)]);

  return [...names].map((name) => {
    const [latest = null, ...earlier] = own.filter(({ gate }) => gate === name);
    return {
      name,
      latest,
      earlierFailures: earlier.filter((run) => run.verdict === 'fail').length,
    };
  });
}
