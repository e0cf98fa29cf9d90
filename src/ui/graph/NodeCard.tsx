import { clsx } from 'clsx';
import type { ReactElement } from 'react';
import { TEXT_COLOUR } from '../tone.ts';
import type { GraphNode, GraphProps } from './types.ts';

interface NodeCardProps {
  node: GraphNode;
  selected: boolean;
  /** Cut each line to fit a card of fixed size. */
  clipped: boolean;
  onSelect: GraphProps['onSelect'];
}

export function NodeCard({ node, selected, clipped, onSelect }: NodeCardProps): ReactElement {
  const line = clipped ? 'truncate' : 'wrap-anywhere';
  const title = <span className={clsx('block font-bold', line)}>{node.title}</span>;

  return (
    <div
      {...node.attributes}
      data-node={node.id}
      title={clipped ? [node.title, node.detail].join('\n').trim() : undefined}
      className={clsx(
        'relative flex h-full min-h-11 min-w-0 flex-1 rounded-r-sm rounded-l-2xl',
        'before:absolute before:inset-y-0 before:w-5 before:rounded-l-2xl before:bg-current',
        TEXT_COLOUR[node.tone ?? 'control'],
        selected && 'outline-2 outline-text outline-offset-2',
      )}
    >
      <div className="relative ml-2.5 flex min-w-0 flex-1 flex-col justify-center rounded-r-sm rounded-l-[10px_16px] bg-panel py-1 pr-4 pl-2.5 text-text leading-[1.35] forced-colors:border">
        {onSelect && !node.inert ? (
          <button
            type="button"
            aria-pressed={selected}
            onClick={() => onSelect({ kind: 'node', id: node.id })}
            className="cursor-pointer text-left after:absolute after:inset-0 after:-left-2.5"
          >
            {title}
          </button>
        ) : (
          title
        )}

        {node.detail && <span className={clsx('text-muted', line)}>{node.detail}</span>}
        {node.status && <span className={clsx('[&_a]:relative', line)}>{node.status}</span>}
        {node.meter !== undefined && <Meter share={node.meter} />}
      </div>
    </div>
  );
}

function Meter({ share }: { share: number }): ReactElement {
  return (
    <span aria-hidden="true" className="mt-1 h-1.5 shrink-0 overflow-hidden bg-line/30">
      <span className="block h-full bg-active" style={{ width: `${Math.max(0, share) * 100}%` }} />
    </span>
  );
}
