import type { ReactNode } from 'react';
import { useSpendToday } from '../../store/daemon/spend.ts';
import { Figure } from '../../ui/Figure.tsx';
import { formatUsd } from '../../ui/format.ts';

export function SpentToday(): ReactNode {
  const { data, isError } = useSpendToday();
  const usd = isError ? null : (data?.usd ?? null);

  return (
    <Figure
      value={usd === null ? null : formatUsd(usd)}
      label={usd !== null && data?.partial ? 'spent today, at least' : 'spent today'}
      to="/workspace?show=spend"
    />
  );
}
