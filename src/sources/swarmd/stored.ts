import type { ErasedRequest, InputEdit, StoredInputs } from '../../model/source.ts';
import { fields, text } from '../../protocol/json.ts';
import { OldDigests } from '../kit/oldDigests.ts';
import { maskedOrNull } from './maskedOrNull.ts';

export const stored: StoredInputs = { remasker, without };

function remasker(): InputEdit {
  const digests = new OldDigests();

  return (old) => {
    const input = fields(maskedOrNull(old));
    if (input.kind === undefined) return null;

    if (input.kind === 'listed') {
      const { digest, ...ask } = fields(input.ask);
      const shown = JSON.stringify(ask);

      return { ...input, ask: { ...ask, digest: digests.replace(text(digest) ?? '', shown) } };
    }

    if (input.kind !== 'answer') return input;

    const answer = fields(input.answer);
    return {
      ...input,
      answer: { ...answer, revision: digests.replace(text(answer.revision) ?? '') },
    };
  };
}

/** An event keeps its number, by which the stream resumes, and loses what it said. */
function without({ thread }: ErasedRequest): InputEdit {
  return (input) => {
    const { kind, ask, ref, event } = fields(input);

    if (fields(ask).id === thread || text(ref)?.endsWith(`/${thread}`)) return null;
    if (kind !== 'event') return input;

    const { payload, ...stamp } = fields(event);
    const { requestId, id } = fields(payload);
    const named = text(stamp.type)?.startsWith('question.') ? String(id) : requestId;

    return named === thread || `notice-${stamp.seq}` === thread ? { kind, event: stamp } : input;
  };
}
