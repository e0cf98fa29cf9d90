import clsx from 'clsx';
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  useContext,
  useLayoutEffect,
  useState,
} from 'react';

const ScrollContext = createContext<HTMLElement | null>(null);

/** The nearest element that scrolls: the view's own, unless a pane has one. */
export function useScrollElement(): HTMLElement | null {
  return useContext(ScrollContext);
}

/** For a page that takes the place of a list, in the same scroll area. */
export function useOpenAtTop(): void {
  const scroller = useScrollElement();

  useLayoutEffect(() => {
    scroller?.scrollTo(0, 0);
  }, [scroller]);
}

type ScrollAreaProps = ComponentProps<'div'> & { as?: 'div' | 'main' | 'section' };

/** Scrolls its content, by keyboard too. Name it with `aria-label` if it is a section. */
export function ScrollArea(props: ScrollAreaProps): ReactNode {
  const { as: Element = 'div', className, children, ...rest } = props;
  const [element, setElement] = useState<HTMLElement | null>(null);

  return (
    <Element
      tabIndex={0}
      {...rest}
      ref={setElement}
      className={clsx('relative overflow-y-auto -outline-offset-3', className)}
    >
      <ScrollContext value={element}>{children}</ScrollContext>
    </Element>
  );
}
