import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { Tag } from '../../ui/Tag.tsx';

export function Scripted(): ReactNode {
  if (!useConfig().demo) return null;

  return (
    <p className="text-muted">
      <Tag tone="frame-alt">Scripted</Tag> The demo’s agents sign real notes and compute real
      answers, with no model behind them.
    </p>
  );
}
