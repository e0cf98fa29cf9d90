import { type MintKeys, mintProof } from '../../../src/chio/mint/index.ts';

/** What a request carries in `payload.data.proofBundle`. */
export async function proofOfRelease(
  version: string,
  keys: MintKeys,
  nowMs: number,
): Promise<object> {
  const { graphId, graphSha256, archive } = await mintProof({
    nowMs,
    keys,
    graphId: `release-${version}`,
    planner: 'did:chio:codex',
  });

  return { graphId, graphSha256, archiveBase64: Buffer.from(archive).toString('base64') };
}
