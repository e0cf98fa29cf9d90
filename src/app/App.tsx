import { type ReactNode, Suspense } from 'react';
import { Link, useLocation } from 'wouter';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Empty, Loading } from '../ui/states.tsx';
import { Frame } from './frame/Frame.tsx';
import { viewAt } from './views.ts';

export function App(): ReactNode {
  const [path] = useLocation();
  const view = viewAt(path);
  const Content = view?.component ?? NotFound;

  return (
    <Frame view={view} banners={null}>
      <ErrorBoundary subject="This view">
        <Suspense fallback={<Loading />}>
          <Content />
        </Suspense>
      </ErrorBoundary>
    </Frame>
  );
}

function NotFound(): ReactNode {
  return (
    <Empty>
      There is no view at this address.{' '}
      <Link to="/" className="link">
        Go to the overview
      </Link>
    </Empty>
  );
}
