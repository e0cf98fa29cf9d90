import { Component, type ReactNode } from 'react';
import { usePathname } from 'wouter/use-browser-location';
import { Button } from './Button.tsx';
import { Problem } from './states.tsx';

interface Props {
  /** What failed, as a sentence's subject: "This view". */
  subject: string;
  children: ReactNode;
}

interface State {
  message: string | null;
}

/** Keeps a fault in one part of the page from blanking the rest. It tries again at a new address. */
export function ErrorBoundary(props: Props): ReactNode {
  return <Catcher {...props} path={usePathname()} />;
}

class Catcher extends Component<Props & { path: string }, State> {
  override state: State = { message: null };

  static getDerivedStateFromError(error: unknown): State {
    return { message: error instanceof Error ? error.message : String(error) };
  }

  override componentDidUpdate({ path }: { path: string }, before: State): void {
    if (before.message !== null && path !== this.props.path) this.setState({ message: null });
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children;

    return (
      <div className="flex flex-col items-start gap-3 py-3">
        <Problem>
          {this.props.subject} could not be shown: {this.state.message}
        </Problem>
        <Button onClick={() => location.reload()}>Reload</Button>
      </div>
    );
  }
}
