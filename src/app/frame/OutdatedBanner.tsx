import { type ReactNode, useEffect } from 'react';
import { PAGE_OUTDATED } from '../../model/link.ts';
import { getConfig } from '../../store/config.ts';
import { reloadKeepingDrafts } from '../../store/drafts.ts';
import { useLiveRows } from '../../store/rows.ts';
import { loadConfig } from '../../store/start.ts';
import { useTravel } from '../../store/travel.ts';
import { Button } from '../../ui/Button.tsx';
import { Caution } from '../../ui/states.tsx';

const CHECK_EVERY_MS = 2000;

/** Takes up the server's new settings or build, by itself unless that would lose someone's work. */
export function OutdatedBanner(): ReactNode {
  const isOutdated = useLiveRows('links').some(({ records }) => records?.state === 'outdated');

  useEffect(() => {
    if (!isOutdated) return undefined;

    void reloadIfSafe();
    const timer = setInterval(reloadIfSafe, CHECK_EVERY_MS);

    return () => clearInterval(timer);
  }, [isOutdated]);

  if (!isOutdated) return null;

  return (
    <div role="alert" data-outdated className="mx-2 flex items-center gap-3 py-1 sm:ml-8">
      <Caution>{PAGE_OUTDATED}</Caution>
      <Button small onClick={reloadKeepingDrafts}>
        Reload
      </Button>
    </div>
  );
}

async function reloadIfSafe(): Promise<void> {
  // A cache or a second server that still gives the old settings must not cause endless reloads.
  // Settings that this build cannot read are a newer build's.
  const isNew = await loadConfig().then(
    ({ server }) => server?.settings !== getConfig().server?.settings,
    (error: unknown) => error instanceof SyntaxError,
  );

  if (!isNew) return;

  if (getConfig().demo) leaveDemo();
  else if (!hasOtherWork()) reloadKeepingDrafts();
}

/** Nothing in the demo is worth keeping, not even the item or the filter in the address. */
function leaveDemo(): void {
  const base = new URL('.', document.baseURI).pathname;
  const [view = ''] = location.pathname.slice(base.length).split('/');

  history.replaceState(null, '', base + view);
  location.reload();
}

/** Work that a reload would not bring back, as it does the reason and the target on a card. */
function hasOtherWork(): boolean {
  const texts = [...document.querySelectorAll('textarea')].filter(
    (each) => !each.closest('article'),
  );

  return (
    useTravel.getState() !== null ||
    document.querySelector('dialog[open], article fieldset :checked') !== null ||
    texts.some(({ value }) => value !== '')
  );
}
