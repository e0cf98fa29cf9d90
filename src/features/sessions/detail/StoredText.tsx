import type { ReactNode } from 'react';
import type { StoredValue } from '../../../sessions/stored.ts';
import { formatCount } from '../../../ui/format.ts';
import { Caution } from '../../../ui/states.tsx';
import { Verbatim } from '../../../ui/Verbatim.tsx';

export function StoredText({ value }: { value: StoredValue | null }): ReactNode {
  if (value === null) return <p className="text-muted">It was not stored.</p>;

  return (
    <div className="flex flex-col gap-1">
      {value.clippedFrom !== null && (
        <Caution>
          Clipped: only the start of {formatCount(value.clippedFrom)} characters was kept.
        </Caution>
      )}
      {value.parts.map(({ name, text }) => (
        <div key={name}>
          {name !== null && (
            <p className="wrap-anywhere font-mono text-muted">
              {name}
              {text === '' && ': empty'}
            </p>
          )}
          {text !== '' && <Verbatim text={text} />}
        </div>
      ))}
    </div>
  );
}
