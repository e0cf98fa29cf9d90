import { clsx } from 'clsx';
import type { ReactElement } from 'react';
import { formatCount } from '../format.ts';

interface FoldButtonProps {
  title: string;
  descendants: number;
  open: boolean;
  onClick: () => void;
  className: string;
}

export function FoldButton(props: FoldButtonProps): ReactElement {
  const { title, descendants, open, onClick, className } = props;
  const count = formatCount(descendants);

  return (
    <button
      type="button"
      aria-expanded={open}
      aria-label={`${count} under ${title}`}
      onClick={onClick}
      className={clsx(
        'cursor-pointer rounded-full border-2 px-1.5 font-bold tabular-nums leading-none',
        open ? 'border-line bg-ground text-muted' : 'border-control bg-control text-ground',
        className,
      )}
    >
      {open ? '−' : `+${count}`}
    </button>
  );
}
