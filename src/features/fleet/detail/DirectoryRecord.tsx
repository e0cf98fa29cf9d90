import type { ReactNode } from 'react';
import type { Agent, DirectoryStanding } from '../../../model/agent.ts';
import { Button } from '../../../ui/Button.tsx';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { Facts } from '../../../ui/Facts.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Problem } from '../../../ui/states.tsx';
import { DirectoryStatus } from '../states.tsx';
import { useCreateRecord } from '../useCreateRecord.ts';

export function DirectoryRecord({ agent }: { agent: Agent }): ReactNode {
  const { create, pending, error, recordId } = useCreateRecord(agent);
  if (agent.directory === null) return null;

  const { state, record, claimedId } = agent.directory;
  const idToConfigure = state === 'linked' ? null : (record?.id ?? recordId);

  return (
    <Section title="Directory" level={3} aside={<DirectoryStatus agent={agent} />}>
      <div className="flex flex-col items-start gap-2">
        <p role="status">{explain(agent.directory, recordId !== null)}</p>

        <Facts
          className="w-full"
          facts={[
            { label: state === 'linked' ? 'Record' : 'Likely record', value: record?.name },
            { label: 'Id that it sends', value: claimedId ?? 'none', mono: claimedId !== null },
          ]}
        />

        {idToConfigure !== null && (
          <div className="flex w-full flex-wrap items-center justify-between gap-2 bg-panel p-3">
            <div className="min-w-0">
              <p className="text-muted">Set its agentRecordId to</p>
              <code className="wrap-anywhere select-all">{idToConfigure}</code>
            </div>
            <CopyButton text={idToConfigure} label="Copy id" />
          </div>
        )}

        {create && (
          <Button offBecause={pending && 'The record is being created.'} onClick={create}>
            {pending ? 'Creating record' : 'Create record'}
          </Button>
        )}
        {error && state !== 'linked' && <Problem>{error}</Problem>}
      </div>
    </Section>
  );
}

function explain({ state }: DirectoryStanding, created: boolean): string {
  if (state === 'linked') return 'It sends the id of a directory record, so it is compliant.';
  if (created) return 'The record was created. The agent is not compliant until it sends this id.';

  switch (state) {
    case 'name-match':
      return 'A record has its name, but a name proves nothing. It is not compliant until it sends that record’s id.';
    case 'needs-agent':
      return 'The directory, as far as you may read it, has no record of this agent. It is not compliant.';
    case 'unknown':
      return 'The directory has not been read in full, so whether it has a record is not known.';
  }
}
