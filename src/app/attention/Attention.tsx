import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useGoToRequest } from '../../features/decisions/index.ts';
import { useCredentials } from '../../store/credentials.ts';
import { useLiveRows } from '../../store/rows.ts';
import { describeNotice, type Notice, noticesIn } from './notices.ts';
import { Notifier } from './notifier.ts';
import { useTabBadge } from './useTabBadge.ts';

/** A screen reader is told of this many in a burst, and of how many more there are. */
const SPOKEN_IN_FULL = 3;

/** Makes sure that a request is noticed, on any view. It draws only for screen readers. */
export function Attention({ viewLabel }: { viewLabel: string }): ReactNode {
  const decisions = useLiveRows('decisions');
  const goTo = useEffectEvent(useGoToRequest());
  const notices = useMemo(() => noticesIn(decisions), [decisions]);

  const announced = useRef(new Map<string, Notice>());
  const [notifier] = useState(() => new Notifier());
  const [latest, setLatest] = useState<Notice[]>([]);

  useTabBadge(viewLabel, decisions);
  usePushRenewal();

  useEffect(() => {
    const fresh = notices.filter(({ id }) => !announced.current.has(id));
    const current = new Set(notices.map(({ id }) => id));

    for (const item of fresh) announced.current.set(item.id, item);

    for (const id of announced.current.keys()) {
      if (current.has(id)) continue;

      announced.current.delete(id);
      notifier.withdraw(id);
    }

    if (fresh.length === 0) return;

    setLatest(fresh);
    void notifier.notify(fresh, goTo);
  }, [notices, notifier]);

  useEffect(() => {
    // By position, because Option+J types another character on a Mac. AltGr also sets `ctrlKey`.
    function onKeyDown(event: KeyboardEvent): void {
      if (event.code !== 'KeyJ' || !event.altKey || event.ctrlKey || event.metaKey) return;

      const newest = [...announced.current.values()].at(-1);
      if (!newest) return;

      event.preventDefault();
      goTo(newest.decision);
    }

    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <div aria-live="polite" data-announcement className="sr-only">
      {latest.length > 0 && <p key={latest[0]?.id}>{announcementOf(latest)}</p>}
    </div>
  );
}

/** The server pushes only what a person's bus sign-in could read when it last heard from here. */
function usePushRenewal(): void {
  const hasSignedIn = useCredentials((credentials) => credentials.graymatter !== undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new sign-in is the reason to run
  useEffect(() => {
    if (globalThis.Notification?.permission !== 'granted') return;
    import('../../store/push.ts').then(({ renewPush }) => renewPush()).catch(() => {});
  }, [hasSignedIn]);
}

function announcementOf(notices: Notice[]): string {
  const sentences = notices
    .slice(0, SPOKEN_IN_FULL)
    .map(describeNotice)
    .map(({ headline, detail }) => `${headline}: ${detail.replace(/\.$/, '')}.`);

  if (notices.length > SPOKEN_IN_FULL)
    sentences.push(`And ${notices.length - SPOKEN_IN_FULL} more.`);

  return `${sentences.join(' ')} Press Alt+J to go there.`;
}
