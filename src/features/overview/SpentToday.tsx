import type { ReactNode } from 'react';
import { useSpendToday } from '../../store/daemon/figures.ts';
import { Figure } from '../../ui/Figure.tsx';
import { formatUsd } from '../../ui/format.ts';

export function SpentToday(): ReactNode {
  const total = useSpendToday();
  const usd = total?.usd ?? null;

  return (
    <Figure
      value={usd === null ? null : formatUsd(usd)}
      label={usd !== null && total?.partial ? 'spent today, at least' : 'spent today'}
      to="/workspace?show=spend&period=today"
    />
  );
}
