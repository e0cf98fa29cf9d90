const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  // The page connects to Nostr relays itself, and the user may add any in its settings.
  "connect-src 'self' ws: wss:",
  // The tab's icon is drawn with the count of open decisions.
  "img-src 'self' data: blob:",
  "object-src 'none'",
  "base-uri 'self'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

/** Sent with every response. deploy/nginx-static.conf sends the same, and a test compares them. */
export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** A worker lives under the policy of its own script. The engine checks signatures in WebAssembly. */
export const WORKER_POLICY = `${CONTENT_SECURITY_POLICY}; script-src 'self' 'wasm-unsafe-eval'`;
