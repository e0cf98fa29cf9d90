import { type ReactNode, useMemo } from 'react';
import type { RequestCard } from '../../../model/decision.ts';
import { lookAlikeWarnings } from '../../../ui/lookAlikes.ts';
import { Caution } from '../../../ui/states.tsx';
import { arrange } from './arrange.ts';
import { UnmetChecks } from './Checks.tsx';
import { Exhibits } from './Exhibits.tsx';
import { FactList } from './FactList.tsx';
import { requestText } from './requestText.ts';

/** What is asked, whole, under whatever fails. A card and the history draw it with the same code. */
export function RequestBody({ request }: { request: RequestCard }): ReactNode {
  const { exhibits, facts } = arrange(request);
  const lookAlikes = useMemo(() => lookAlikeWarnings(requestText(request)), [request]);

  return (
    <>
      <UnmetChecks checks={request.checks} />
      <Exhibits exhibits={exhibits} />
      {lookAlikes.map((warning) => (
        <Caution key={warning}>{warning}</Caution>
      ))}
      <FactList facts={facts} />
    </>
  );
}
