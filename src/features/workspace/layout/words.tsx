import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { sessionRoute } from '../../../model/session.ts';
import { useNow } from '../../../store/clock.ts';
import { formatAge, formatDateTime } from '../../../ui/format.ts';
import { Isolated } from '../../../ui/Isolated.tsx';

/** A muted line of facts. Missing ones are left out. */
export function Details({ items }: { items: ReactNode[] }): ReactNode {
  return (
    <p className="text-muted">
      {items.filter(Boolean).map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the facts hold no state
        <span key={index}>
          {index > 0 && ' · '}
          <bdi>{item}</bdi>
        </span>
      ))}
    </p>
  );
}

export function Code({ text }: { text: string }): ReactNode {
  return <Isolated className="font-mono" text={text} />;
}

/** "in 12 min", or "3 h ago". */
export function When({ label, at }: { label?: string; at: number | null }): ReactNode {
  const now = useNow();
  if (at === null) return `${label ?? ''} at an unknown time`;

  return (
    <span title={formatDateTime(at)}>
      {label} {at > now ? `in ${formatAge(at - now)}` : `${formatAge(now - at)} ago`}
    </span>
  );
}

export function SessionLink({ id }: { id: string }): ReactNode {
  return (
    <Link to={sessionRoute(id)} className="link">
      session
    </Link>
  );
}
