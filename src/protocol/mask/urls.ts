import { isSecret, mayBeCommand } from './looks.ts';
import { OPERATOR, ROLE, type Script } from './shell.ts';
import { type Span, splitSpan } from './span.ts';

/**
 * People leave `@`, `/` and `#` unescaped in a password, so it runs to the last `@` before the host.
 * A port with a path after it is no password: in `https://a.example:80/@b`, the host is the first.
 */
const WEB_PASSWORD =
  /:\\?\/\\?\/[^\s:/"'`]{0,128}:(?!\d{0,5}[/?#\\])([^\s@"'`]{1,2048}(?:@[^\s@/?,"'`]{0,128}){0,4})@/dg;

/** The address of a database or a broker has no `@` in its path, so any of these may be in it. */
const SERVICE_PASSWORD =
  /(?<!http|https|ws|wss):\/\/[^\s:/"'`]{0,128}:(?!\d{2,5}[/?])((?:[^\s"'`?,]|'(?=\w)){1,256})@/dg;

/** Go's `user:password@tcp(host)`, and Oracle's `user/password@host`. */
const DSN_PASSWORD =
  /\w:([^\s:"'`]{1,128})@tcp\(|(?:sqlplus |thin:)\w{1,64}\/([^\s@"'`]{1,128})@/dg;

/** A token in place of the user's name. */
const USER = /:\/\/([\w.~%+=-]{10,2048})(?::(?:x-oauth-basic)?)?@/dg;

/** Addresses that let anyone who knows them post. The host and the channel stay readable. */
const WEBHOOK = new RegExp(
  String.raw`(?:${[
    String.raw`hooks\.slack\.com/(?:services|workflows|triggers)(?:/[A-Z\d]{1,24}){1,3}/`,
    String.raw`discord(?:app)?\.com/api/webhooks/\d{1,24}/`,
    String.raw`hooks\.zapier\.com/hooks/catch/\d{1,24}/`,
    String.raw`api\.telegram\.org/bot\d{1,24}:`,
    '/IncomingWebhook/',
  ].join('|')})([\w-]{6,})`,
  'dg',
);

export function* urlSecrets(script: Script): Generator<Span> {
  const { text } = script;

  for (const span of [WEB_PASSWORD, SERVICE_PASSWORD, DSN_PASSWORD].flatMap((form) => [
    ...captured(text, form),
  ])) {
    if (isSecret(text.slice(span.start, span.end), 'password')) yield* passwordParts(script, span);
  }

  for (const span of captured(text, USER)) {
    if (isSecret(text.slice(span.start, span.end), 'possible')) yield span;
  }

  yield* captured(text, WEBHOOK);
}

function* captured(text: string, pattern: RegExp): Generator<Span> {
  for (const { indices } of text.matchAll(pattern)) {
    const [start, end] = indices?.[1] ?? indices?.[2] ?? [0, 0];
    yield { start, end };
  }
}

/** Outside quotes, operators stay in sight, and so does what could be a command between two. */
function passwordParts({ text, roles, runsStrings }: Script, span: Span): Span[] {
  const isLive = (index: number): boolean =>
    (runsStrings || roles[index] !== ROLE.quoted) && OPERATOR.test(text.charAt(index));

  return splitSpan(span, (index) => roles[index] === ROLE.operator || isLive(index)).filter(
    ({ start, end }) =>
      start === span.start || end === span.end || !mayBeCommand(text.slice(start, end)),
  );
}
