import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { DemoBanner } from '../features/connect/index.ts';
import { TravelBarIfOpen } from '../features/travel/index.ts';
import { useConfig } from '../store/config.ts';
import { useOverlay } from '../store/overlays.ts';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { lazy, Suspense } from '../ui/lazy.tsx';
import { AlarmBanner } from './attention/AlarmBanner.tsx';
import { Attention } from './attention/Attention.tsx';
import { CurrentView } from './CurrentView.tsx';
import { DropTarget } from './DropTarget.tsx';
import { Frame } from './frame/Frame.tsx';
import { NoticeBanner } from './frame/NoticeBanner.tsx';
import { OutdatedBanner } from './frame/OutdatedBanner.tsx';
import { ProblemBanner } from './frame/ProblemBanner.tsx';
import { SignInBanner } from './frame/SignInBanner.tsx';
import { useSignedOutCheck } from './frame/useSignedOutCheck.ts';
import { useShortcuts } from './shortcuts/useShortcuts.ts';
import { viewAt } from './views.ts';

const OverlayDialog = lazy(() => import('./OverlayDialog.tsx'));

export function App(): ReactNode {
  const [path] = useLocation();
  const view = viewAt(path);
  const { demo } = useConfig();
  const hasOverlay = useOverlay((overlay) => overlay !== null);

  // Settings shows the same diagnosis and sign-in itself, in full.
  const inSettings = view?.route === '/settings';

  useShortcuts();
  useSignedOutCheck();

  const above = (
    <>
      <Suspense>{demo && <DemoBanner />}</Suspense>
      <TravelBarIfOpen />
      {!inSettings && <SignInBanner />}
    </>
  );

  const below = (
    <>
      {!inSettings && <ProblemBanner />}
      <OutdatedBanner />
      <NoticeBanner />
      <AlarmBanner />
    </>
  );

  return (
    <>
      <Frame view={view} above={above} below={below}>
        <CurrentView view={view} />
      </Frame>

      <Attention viewLabel={view?.label ?? 'Not found'} />
      <DropTarget />

      {hasOverlay && (
        <ErrorBoundary subject="This dialog">
          <Suspense>
            <OverlayDialog />
          </Suspense>
        </ErrorBoundary>
      )}
    </>
  );
}
