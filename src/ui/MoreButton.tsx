import { type ComponentProps, type ReactNode, useEffect, useRef } from 'react';
import { Button } from './Button.tsx';

/** Ends a list that is drawn in pages. Scrolling to it presses it. */
export function MoreButton(props: ComponentProps<typeof Button>): ReactNode {
  const button = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) button.current?.click();
    });

    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, []);

  return <Button {...props} ref={button} />;
}
