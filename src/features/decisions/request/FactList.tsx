import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Fact } from '../../../model/item.ts';
import { Status } from '../../../ui/Status.tsx';
import { Exact, Revealed } from '../../../ui/Verbatim.tsx';

/** A value up to this long shares its line with another, where the card is wide. */
const SHORT_VALUE = 22;

/** A request's facts, packed so that they do not push its buttons out of sight. */
export function FactList({ facts, dense }: { facts: Fact[]; dense?: boolean }): ReactNode {
  if (facts.length === 0) return null;

  return (
    <dl
      className={
        dense ? 'flex flex-wrap gap-x-4' : 'grid grid-flow-dense @xl:grid-cols-2 gap-x-4 gap-y-0.5'
      }
    >
      {facts.map(({ label, value, mono, warning }) => (
        <div
          key={`${label} ${value}`}
          className={clsx(
            'wrap-anywhere flex min-w-0 gap-x-1.5',
            (value.length > SHORT_VALUE || warning) && 'col-span-full',
          )}
        >
          <dt className={clsx('shrink-0 text-muted', !dense && '@md:w-28 w-22')}>
            <Revealed text={label} />
          </dt>
          <dd className="min-w-0 whitespace-pre-wrap">
            <bdi className={clsx(mono && 'font-mono', warning && 'mr-3')}>
              <Exact text={value} linked />
            </bdi>
            {warning && (
              <Status signal="warning" className="align-top">
                {warning}
              </Status>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
