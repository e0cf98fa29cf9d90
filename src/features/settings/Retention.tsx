import { type ReactNode, useState } from 'react';
import { changeSettings, LONGEST_RETENTION_HOURS, useSettings } from '../../store/settings.ts';
import { Confirm } from '../../ui/Dialog.tsx';
import { Select } from '../../ui/fields.tsx';

const RETENTIONS = new Map([
  [1, '1 hour'],
  [8, '8 hours'],
  [24, '1 day'],
  [168, '7 days'],
  [LONGEST_RETENTION_HOURS, '30 days'],
]);

/** A shorter time erases events, and an arrow key is enough to choose one, so it asks first. */
export function Retention(): ReactNode {
  const retentionHours = useSettings((settings) => settings.retentionHours);
  const [shorter, setShorter] = useState<number | null>(null);

  function keepFor(hours: number): void {
    changeSettings({ retentionHours: hours });
    setShorter(null);
  }

  function choose(hours: number): void {
    if (hours < retentionHours) setShorter(hours);
    else keepFor(hours);
  }

  return (
    <>
      <Select
        label="Keep events for"
        hint="A busy source may reach the size limit sooner. Open decisions and decision history are always kept."
        value={retentionHours}
        onChange={({ target }) => choose(Number(target.value))}
      >
        {[...RETENTIONS].map(([hours, label]) => (
          <option key={hours} value={hours}>
            {label}
          </option>
        ))}
      </Select>

      {shorter !== null && (
        <Confirm
          destructive
          title="Keep less?"
          action="Erase older events"
          onConfirm={() => keepFor(shorter)}
          onClose={() => setShorter(null)}
        >
          <p>
            This erases the events older than {RETENTIONS.get(shorter)} from this browser's journal,
            so time travel cannot reach them. Open decisions and decision history stay.
          </p>
        </Confirm>
      )}
    </>
  );
}
