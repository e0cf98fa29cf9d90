import type { ReactNode } from 'react';
import type { Deploys } from '../../decisions/deploys.ts';
import { keepsDeploys } from '../../store/config.ts';
import { useDeploys } from '../../store/reports.ts';
import { Fetched } from '../../ui/Fetched.tsx';
import { Caution, Empty } from '../../ui/states.tsx';
import { Environment } from './Environment.tsx';

export default function DeploysView(): ReactNode {
  if (keepsDeploys()) return <Environments />;

  return (
    <Empty>
      Deploys are listed from a Swarmdeck server’s record of a bus, and this console has none. Start
      one with <code className="inline-block font-mono text-text">swarmdeck --bus</code>.
    </Empty>
  );
}

function Environments(): ReactNode {
  return (
    <Fetched query={useDeploys()} what="the deploys">
      {({ environments, withheld }) => (
        <div className="flex max-w-view flex-col gap-4">
          <p className="text-muted">
            Swarmdeck knows only the deploys that it saw, as their agents reported them. Anything
            deployed another way is missing here.
          </p>
          {withheld && <Caution>Some deploys are left out. {withheld}</Caution>}
          {environments.length === 0 && (
            <Empty>
              No deploy has been approved or run yet. An agent can ask for one with{' '}
              <code className="inline-block font-mono text-text">swarmdeck ask --env staging</code>.
            </Empty>
          )}

          <div className="grid grid-cols-[repeat(auto-fill,minmax(min(30rem,100%),1fr))] items-start gap-6">
            {environments.toSorted(productionFirst).map((environment) => (
              <Environment key={environment.name} {...environment} />
            ))}
          </div>
        </div>
      )}
    </Fetched>
  );
}

type Listed = Deploys['environments'][number];

function productionFirst(a: Listed, b: Listed): number {
  const rank = ({ deploys }: Listed): number => (deploys[0]?.isProduction ? 0 : 1);
  return rank(a) - rank(b) || a.name.localeCompare(b.name);
}
