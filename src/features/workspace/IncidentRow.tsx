import type { ReactNode } from 'react';
import { describeRule } from '../../sessions/ruleNames.ts';
import { type Incident, useAcknowledgeIncidents } from '../../store/daemon/incidents.ts';
import { Button } from '../../ui/Button.tsx';
import { type Look, Status } from '../../ui/Status.tsx';
import { Revealed, Verbatim } from '../../ui/Verbatim.tsx';
import { Row } from './layout/Rows.tsx';
import { Code, Details, SessionLink, When } from './layout/words.tsx';

/** An incident is a record. "Asked" does not mean that anyone is still waiting. */
const ACTIONS = new Map<string, Look>([
  ['ask', { label: 'Asked', signal: 'warning' }],
  ['deny', { label: 'Refused', signal: 'failed' }],
  ['failed', { label: 'Failed', signal: 'failed' }],
  ['orphaned', { label: 'Orphaned', signal: 'warning' }],
]);

export function IncidentRow({
  incident,
  project,
}: {
  incident: Incident;
  project?: string;
}): ReactNode {
  const { seq, rule, action, command, reason, suggestion, sessionId, ts, acked } = incident;
  const acknowledge = useAcknowledgeIncidents();
  const { label, signal } = ACTIONS.get(action) ?? { label: action, signal: 'warning' };

  const actions = acked === null && (
    <Button
      small
      aria-label={`Acknowledge incident ${seq}`}
      offBecause={acknowledge.isPending && 'Acknowledging.'}
      onClick={() => acknowledge.mutate([seq])}
    >
      Acknowledge
    </Button>
  );

  return (
    <Row
      data-incident={seq}
      data-state={acked === null ? 'open' : 'acknowledged'}
      title={describeRule(rule) || 'No rule named'}
      status={
        <Status signal={signal} tone={acked === null ? undefined : 'muted'}>
          {label}
        </Status>
      }
      actions={actions}
      error={acknowledge.error}
    >
      <p>
        <Code text={command} />
      </p>
      <Details
        items={[
          project,
          <When key="at" at={ts} />,
          acked !== null && <When key="acked" label="acknowledged" at={acked} />,
          sessionId && <SessionLink key="session" id={sessionId} />,
        ]}
      />
      <details>
        <summary className="w-fit text-control max-sm:py-3">Why</summary>
        <p>
          <Revealed text={reason || 'The daemon gave no reason.'} />
        </p>
        {suggestion && <p className="mt-1 text-muted">The daemon suggests: {suggestion.lesson}</p>}
        {suggestion?.toml && <Verbatim className="mt-1" text={suggestion.toml} />}
      </details>
    </Row>
  );
}
