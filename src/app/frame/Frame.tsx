import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { ScrollArea } from '../../ui/ScrollArea.tsx';
import type { View } from '../views.ts';
import { Navigation } from './Navigation.tsx';
import { StatusBar } from './StatusBar.tsx';
import { TitleBar } from './TitleBar.tsx';

interface FrameProps {
  view: View | undefined;
  /** What stands above and below every view, outside its scrolling. */
  above: ReactNode;
  below: ReactNode;
  children: ReactNode;
}

export function Frame({ view, above, below, children }: FrameProps): ReactNode {
  const title = view?.label ?? 'Not found';
  const { demo } = useConfig();

  return (
    <div className="frame" data-demo={demo || undefined}>
      <div className="frame-crown flex items-end justify-end" aria-hidden="true">
        <span className="lcars px-2.5 pb-1 text-ground max-sm:hidden">Swarmdeck</span>
      </div>
      <TitleBar title={title} />
      <Navigation current={view} />

      <main className="frame-view" aria-label={title}>
        <ErrorBoundary subject="A banner">{above}</ErrorBoundary>
        <ScrollArea key={view?.route} id="view" className="view-padding min-h-0 flex-1">
          {children}
        </ScrollArea>
        <ErrorBoundary subject="A banner">{below}</ErrorBoundary>
      </main>

      <div className="frame-heel" />
      <StatusBar />
    </div>
  );
}
