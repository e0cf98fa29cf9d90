import { useEffect } from 'react';
import { type Decision, hasAlarm } from '../../model/decision.ts';

/** Keeps the count of open requests, and any alarm, in the tab's title and icon. */
export function useTabBadge(viewLabel: string, decisions: readonly Decision[]): void {
  const open = decisions.filter((decision) => decision.open).length;
  const alarmed = decisions.some(hasAlarm);

  useEffect(() => {
    const count = open > 0 ? `(${open}) ` : '';
    document.title = `${count}${alarmed ? 'Alarm · ' : ''}${viewLabel} · Swarmdeck`;
  }, [viewLabel, open, alarmed]);

  useEffect(() => {
    const icon = document.querySelector<HTMLLinkElement>('link[rel="icon"]');
    if (!icon || (open === 0 && !alarmed)) return undefined;

    const plain = icon.href;
    icon.href = `data:image/svg+xml,${encodeURIComponent(badge(open, alarmed))}`;

    return () => {
      icon.href = plain;
    };
  }, [open, alarmed]);
}

/** At 16 px there is room for a figure and nothing else. */
function badge(open: number, alarmed: boolean): string {
  const count = open > 9 ? '9+' : String(open);

  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
    <rect x="1" y="1" width="30" height="30" rx="6" stroke="#000" stroke-width="2"
      fill="${alarmed ? '#ff5555' : '#ffff99'}"/>
    <text x="16" y="24" font-family="sans-serif" font-size="23" font-weight="bold"
      text-anchor="middle">${alarmed ? '!' : count}</text>
  </svg>`;
}
