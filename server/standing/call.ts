import { productionTargetIn, type RequestRecord } from '../../src/decisions/record.ts';
import { foldersToOffer } from '../../src/decisions/standing.ts';
import type { Standing } from '../../src/model/decision.ts';
import { keyedDigestOf } from '../../src/protocol/digest.ts';
import { type NewRequest, requestContent } from '../../src/protocol/httpRequest.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import { EDIT_TOOLS, withoutRemark } from '../../src/protocol/permission.ts';
import { indexable, withoutNul } from '../db/text.ts';

/** A coding agent's tool call, as far as a standing approval is concerned. */
export interface ToolCall {
  session: string;
  fingerprint: string;
  /** Empty unless it only edits files. */
  files: string[];
  offers: Standing[];
}

/** All that a request may say. An environment, for one, has a policy that one person cannot waive. */
const PLAIN_FIELDS = ['kind', 'title', 'data', 'facts'];

/** Undefined for a request that no standing approval may cover, or come from. */
export function toolCallOf(
  request: NewRequest,
  record: RequestRecord,
  hashKey: Uint8Array,
): ToolCall | undefined {
  const { session, tool, folder, host, files: edited } = request.facts ?? {};
  const isPlain = Object.keys(requestContent(request)).every((name) => PLAIN_FIELDS.includes(name));

  if (request.kind !== 'permission' || !isPlain || !session || !tool || !folder) return undefined;
  if (record.state !== 'pending' || productionTargetIn(record) !== null) return undefined;

  const files = EDIT_TOOLS.includes(tool) ? (edited ?? []) : [];
  const folders = foldersToOffer(files, folder).filter(
    (each) => maskText(each) === withoutNul(each),
  );

  // The same input can lead to another file, once a link on its way has changed.
  const exact = { host, folder, tool, input: withoutRemark(tool, request.data), files };

  return {
    session: indexable(session),
    fingerprint: keyedDigestOf(exact, hashKey),
    files,
    offers: [
      { scope: 'call' },
      ...folders.map((each): Standing => ({ scope: 'folder', folder: each })),
    ],
  };
}
