import { looksLikeName } from './looks.ts';
import type { Script } from './shell.ts';
import type { Span } from './span.ts';

/*
 * Tokens that announce themselves. The list is ours because the maintained one, secretlint's
 * recommended preset (12.0), is 38 kB gzipped, asynchronous and needs Node's `path`.
 */
const PREFIXES = [
  'gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|cbt)-|ATATT|ATBB', // GitHub, GitLab, Atlassian
  'npm_|pypi-|rubygems_|dckr_pat_', // Package registries
  'sk-|hf_|gsk_|xai-|pplx-|r8_', // Model providers
  '[sr]k_(?:live|test)_|whsec_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-', // Payments
  String.raw`xox[a-z]-|xapp-|SG\.|lin_api_|ntn_|PMAK-|figd_`, // Messaging and work tools
  String.raw`AIza|ya29\.|GOCSPX-|do[opr]_v1_|dapi|sbp_|sb_secret_|nfp_|pscale_\w{2,5}_`, // Clouds
  String.raw`hv[sbr]\.|dp\.(?:pt|st|sa)\.|ops_|AGE-SECRET-KEY-|tskey-|pul-`, // Vaults and networks
  'swd_', // Our own agent tokens
  'gl(?:c|sa)_|sntry[su]_|NRAK-|sq[apu]_', // Monitoring
].join('|');

export const TOKEN_PREFIX = String.raw`(?<![^\W_](?<!\\[nrtbf])(?<!%[\dA-F]{2}))(?:${PREFIXES}|A[KS]IA|nsec1|eyJ)`;

const TOKEN = new RegExp(
  String.raw`(?<=^|[^\w-]|^[-+]|\\[nrt]|%[\dA-F]{2})(?:${[
    String.raw`eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*`,
    String.raw`A[KS]IA[\dA-Z]{16}\b`,
    String.raw`nsec1[a-z\d]{20,}`,
    String.raw`(?:${PREFIXES})([\w-]{16,}(?:\.[\w-]{16,}){0,3})(?:==?(?![\w=]))?`,
  ].join('|')})`,
  'gm',
);

export function* vendorTokens({ text }: Script): Generator<Span> {
  for (const { 0: token, 1: body, index } of text.matchAll(TOKEN)) {
    // `sk-production-eu-west-1` and `npm_config_ignore_scripts` only begin like tokens.
    if (body === undefined || !looksLikeName(body))
      yield { start: index, end: index + token.length };
  }
}
