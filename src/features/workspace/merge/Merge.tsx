import { type ReactNode, useState } from 'react';
import {
  type PullRequest,
  useFreshGates,
  useMergePullRequest,
} from '../../../store/daemon/workspace.ts';
import { Confirm } from '../../../ui/Dialog.tsx';
import { Check } from '../../../ui/fields.tsx';
import { Caution, Loading } from '../../../ui/states.tsx';
import { Code } from '../layout/words.tsx';
import { mergeWarnings } from './warnings.ts';

interface MergeProps {
  pull: PullRequest;
  /** The task whose gates it must pass, if its branch belongs to one. */
  task: string | null;
  onMerged: () => void;
  onClose: () => void;
}

/** The daemon merges whatever it is told to, so this is the only look at checks and gates. */
export function Merge({ pull, task, onMerged, onClose }: MergeProps): ReactNode {
  const merge = useMergePullRequest();
  const gates = useFreshGates(pull.projectId);
  const reading = task !== null && gates.isPending;
  const warnings = reading ? [] : mergeWarnings(pull, task, gates.isSuccess ? gates.data : null);

  // Stores the warnings that were accepted, so that a new warning must be accepted too.
  const [accepted, setAccepted] = useState<string[]>([]);
  const overruled = warnings.every((warning) => accepted.includes(warning));

  function offBecause(): string | null {
    if (reading) return 'Reading its gates.';

    return overruled ? null : 'Confirm that you want to merge despite this.';
  }

  return (
    <Confirm
      destructive={warnings.length > 0}
      title="Merge this pull request?"
      action="Squash and merge"
      basis={JSON.stringify([pull.branch, pull.title])}
      error={merge.error?.message}
      offBecause={offBecause()}
      underWay={merge.isPending && 'Merging.'}
      onConfirm={() => merge.mutate(pull, { onSuccess: onMerged })}
      onClose={onClose}
    >
      <p>
        This squashes <Code text={pull.branch} /> and merges it at once, as{' '}
        <bdi className="font-bold">
          {pull.repo} #{pull.number}: {pull.title}
        </bdi>
        . It cannot be undone from here.
      </p>
      <p className="text-muted">The status of its checks can be two minutes old.</p>

      {reading && <Loading>Reading its gates</Loading>}
      {warnings.length > 0 && (
        <div>
          {warnings.map((warning) => (
            <Caution key={warning}>{warning}</Caution>
          ))}
          <Check
            label="Merge it despite this"
            checked={overruled}
            onChange={({ target }) => setAccepted(target.checked ? warnings : [])}
          />
        </div>
      )}
    </Confirm>
  );
}
