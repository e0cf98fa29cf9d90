import { type ReactNode, use } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { ReadersContext } from '../queue/useReaders.ts';

/** Who else has this card on screen. It takes only the room left on its line, so it moves nothing. */
export function OtherReaders({ decision }: { decision: Decision }): ReactNode {
  const names = use(ReadersContext)
    .filter(({ request }) => request === decision.requestId)
    .map(({ name }) => name);

  const text =
    names.length > 0
      ? `${names.join(', ')} also ${names.length > 1 ? 'have' : 'has'} this open`
      : undefined;

  return (
    <span data-readers={names.length} title={text} className="min-w-16 flex-1 truncate text-active">
      {text}
    </span>
  );
}
