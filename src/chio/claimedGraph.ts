/** The task graph that a request says its proof holds. */
export interface ClaimedGraph {
  graphId: string;
  graphSha256: string;
}

export function claimedDigest({ graphSha256 }: ClaimedGraph): string {
  return graphSha256.trim().toLowerCase();
}
