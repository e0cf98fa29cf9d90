import type { ReactNode } from 'react';

/** The frame for someone who is not in the console yet. */
export function Screen({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="h-dvh overflow-y-auto p-3 sm:pt-[14dvh]">
      <div className="wrap-anywhere mx-auto flex max-w-xl flex-col gap-4 rounded-l-3xl border-4 border-frame border-l-16 p-5">
        <div>
          <p className="lcars text-frame-alt">Swarmdeck</p>
          <h1 className="lcars text-frame text-title">{title}</h1>
        </div>
        {children}
      </div>
    </main>
  );
}
