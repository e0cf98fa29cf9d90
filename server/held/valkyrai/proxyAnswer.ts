import * as v from 'valibot';
import { REQUEST_CHANGED } from '../../../src/decisions/answering.ts';
import { fields } from '../../../src/protocol/json.ts';
import { ApiError } from '../../apiError.ts';
import type { DecisionService } from '../../decisions/service.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { parseBody } from '../../parseInput.ts';
import { approverOf } from '../../proxy/graymatter.ts';
import type { ProxyHooks } from '../../proxy/http.ts';
import { voteByProxy } from '../proxyAnswer.ts';
import type { ValkyraiBackend } from './backend.ts';
import { recordApproval } from './record.ts';

const answerSchema = v.object({ actionDigest: v.string(), comment: v.nullish(v.string(), '') });

/** ValkyrAI's own approve and reject routes, as votes. They reply with the approval, as it does. */
export function valkyraiProxyAnswer(
  backend: ValkyraiBackend,
  store: RequestStore,
  service: DecisionService,
): ProxyHooks['answer'] {
  return async (request, { path }) => {
    const { id = '' } = request.params;
    const person = approverOf(request);

    const { actionDigest, comment } = parseBody(answerSchema, request.body);
    const client = backend.clientOf(person);
    const reading = await client.read(id);

    if (!reading.ok)
      throw new ApiError(reading.status >= 400 ? reading.status : 502, `${reading.reason}.`);
    if (reading.approval.actionDigest !== actionDigest) throw new ApiError(409, REQUEST_CHANGED);

    const record = await recordApproval(store, client, reading);
    const choice = path.endsWith('/:id/approve') ? 'approve' : 'deny';

    await voteByProxy(service, record, person, { choice, reason: comment });

    const after = await client.read(id);
    return after.ok ? fields(fields(after.body).approval ?? after.body) : {};
  };
}
