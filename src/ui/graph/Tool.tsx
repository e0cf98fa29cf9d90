import type { ComponentProps, ReactElement } from 'react';

/** A quiet control that changes how the graph is shown, never what it holds. */
export function Tool(props: ComponentProps<'button'>): ReactElement {
  return (
    <button
      type="button"
      className="h-11 min-w-11 cursor-pointer rounded-full border-2 border-control px-4 font-display text-control uppercase hover:bg-control hover:text-ground sm:h-8"
      {...props}
    />
  );
}
