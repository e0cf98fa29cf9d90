import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useViewMode } from '../store/travel.ts';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Suspense } from '../ui/lazy.tsx';
import { Empty, Loading } from '../ui/states.tsx';
import type { View } from './views.ts';

export function CurrentView({ view }: { view: View | undefined }): ReactNode {
  const inPast = useViewMode() === 'past';

  if (!view) {
    return (
      <Empty>
        There is no view at this address.{' '}
        <Link to="/" className="link">
          Go to the overview
        </Link>
      </Empty>
    );
  }

  if (inPast && view.presentOnly) {
    return (
      <Empty>
        {view.label} reads straight from its backend, so it has no past to show. Return to live to
        use it.
      </Empty>
    );
  }

  return (
    <ErrorBoundary subject="This view">
      <Suspense fallback={<Loading />}>
        <view.component />
      </Suspense>
    </ErrorBoundary>
  );
}
