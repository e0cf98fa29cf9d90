import type { ReactNode } from 'react';
import { SignInForm } from '../../features/settings/index.ts';
import { useLiveRows } from '../../store/rows.ts';
import { Bracket } from '../../ui/Bracket.tsx';
import { Suspense } from '../../ui/lazy.tsx';
import { Status } from '../../ui/Status.tsx';

/** Asks for a sign-in, but only once a backend has refused us. */
export function SignInBanner(): ReactNode {
  const link = useLiveRows('links').find(
    (each) => each.state === 'sign-in' && each.offers.includes('sign-in'),
  );

  if (!link) return null;

  return (
    <div className="view-padding max-h-[45dvh] shrink-0 overflow-y-auto">
      <Bracket tone="attention" className="flex max-w-3xl flex-col gap-1">
        <Status signal="needs-you">
          {link.problems[0]?.cause ?? `${link.name} needs you to sign in.`}
        </Status>
        <Suspense>
          <SignInForm link={link} />
        </Suspense>
      </Bracket>
    </div>
  );
}
