import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  countMasks,
  findSecrets,
  MAX_JSON_DEPTH,
  maskJson,
  maskText,
  mayHoldSecret,
  splitAtMasks,
} from './index.ts';

const BODY = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Hb1Jd5Fs0Ya7Ue2G';

const LEADS = [
  ...['PASSWORD=', 'token: ', 'api_key = ', '--secret ', '--password ', 'mysql -p', 'curl -u a:'],
  ...['Bearer ', 'Cookie: a=', 'x://u:', '?sig=', 'name: DB_PASS value: ', '<password>', 'ghp_'],
];

/** Pieces that combine into text with many near misses. */
const words = fc.constantFrom(
  ...LEADS,
  ...['token', 'jwt', 'x_auth', 'task-', 'containsSecrets', '-----BEGIN PRIVATE KEY-----', 'eyJ'],
  ...['=', ':', ' ', '\n', '"', "'", '\\', ';', '&', '|', '$', '/', '..', '@', '>', '`', '#', ','],
  ...['$(', ')', '<<A', 'rm', '-rf', 'hunter22', 'production', '‹masked›', '‹masked 2›', BODY],
);

const phrases = fc.array(words, { maxLength: 12 }).map((parts) => parts.join(''));

describe('numbers', () => {
  it('are equal for equal values and differ for others', () => {
    expect(maskJson({ before: 'PASSWORD=a1', after: 'PASSWORD=a2', password: 'a1' })).toEqual({
      before: 'PASSWORD=‹masked 1›',
      after: 'PASSWORD=‹masked 2›',
      password: '‹masked 1›',
    });
  });

  it('that a message already holds are not given to other values', () => {
    expect(maskJson(['PASSWORD=other', '‹masked 1›'])).toEqual([
      'PASSWORD=‹masked 2›',
      '‹masked 1›',
    ]);
  });

  it('count once each, and a mask with no number counts every time', () => {
    expect(countMasks('‹masked 1› ‹masked 2› ‹masked 1› ‹masked› ‹masked› masked')).toBe(4);
  });
});

it('masks what an older mask left readable', () => {
  expect(maskText('PASSWORD=‹masked›!tail')).toBe('PASSWORD=‹masked›‹masked 1›');
});

it('splits text at its masks, and points at a secret', () => {
  expect(splitAtMasks('a‹masked›‹masked 3›').map((part) => part.isMask)).toEqual([
    false,
    true,
    true,
  ]);
  expect(findSecrets('use PASSWORD=abc now')).toEqual([{ start: 13, end: 16 }]);
});

it('changes nothing the second time', () => {
  fc.assert(
    fc.property(phrases, words, (text, name) => {
      const once = maskJson([text, { [name]: text }]);
      expect(maskJson(once)).toEqual(once);
    }),
    { seed: 27, numRuns: 5000 },
  );
});

describe('an operator that a shell would act on', () => {
  // Each word is complete, so the operator after it is live whatever the words hold.
  const inner = fc.array(fc.constantFrom(...LEADS, ';', '&', ' ', '#', '@', 'a', BODY), {
    maxLength: 4,
  });
  const word = fc.oneof(
    fc.constantFrom(
      ...LEADS.filter((lead) => lead !== '<password>'),
      'hunter22',
      '\\"',
      "\\'",
      '@h',
      BODY,
    ),
    inner.map((parts) => `'${parts.join('')}'`),
    inner.map((parts) => `'${parts.join('')}"'`),
    inner.map((parts) => `"${parts.join('')}"`),
    inner.map((parts) => `"${parts.join('')}'"`),
  );
  const command = fc.array(word, { maxLength: 4 }).map((parts) => parts.join(''));
  const injected = fc.constantFrom(
    ...[';reboot;', '&&reboot ', '|reboot ', '& rm -rf /;', '\nreboot\n', '>/etc/hosts '],
    ...['$(reboot)', '`reboot`', '"$(reboot)"', ";# it's\nreboot\n"],
  );

  it('stays in sight, with the command after it', () => {
    fc.assert(
      fc.property(command, injected, command, (before, middle, after) => {
        expect(maskText(before + middle + after)).toContain(middle.trimEnd());
      }),
      { seed: 27, numRuns: 5000 },
    );
  });

  it.each([
    "sh -c 'TOKEN=abc&reboot'",
    'ssh host "PASSWORD=abc;reboot"',
    "cat <<EOF\nit's\nEOF\necho 'password=';reboot;echo ''",
    "cat <<EOF\npassword='a$(reboot)'\nEOF",
    String.raw`bash -c "echo 'password=\"'; reboot; echo '\"'"`,
    `curl host/token=${BODY}/../reboot`,
  ])('stays in sight in %j', (text) => {
    expect(maskText(text)).toMatch(/[;&(/] ?reboot/);
  });
});

describe('the work', () => {
  // A pattern that backtracked in quadratic time would need many minutes for these.
  it.each([
    ...['eyJ', 'eyJaaaaaaaa.', '-eyJ', 'token', 'token=', 'token="', '--token ', '/secret:a', '-'],
    ...['://a:', 'sk-', 'A\n', '\\', ' ', '\n', '`', 'a', '0', 'mysql -p/a,', '--secret,a-', "''"],
  ])('ends for a quarter of a mebibyte of %j', (unit) => {
    const run = unit.repeat(2 ** 18 / unit.length);

    for (const lead of ['-----BEGIN PRIVATE KEY-----\n', 'password="', 'token=']) {
      expect(maskText(`${lead}${run}"\n;end`)).toMatch(/;end$/);
    }
    expect(maskJson([{ token: run }, run, 'end']).at(-1)).toBe('end');
  });

  /** The characters that patterns pass over. Backtracking within one match is not counted. */
  function steps(text) {
    const { exec } = RegExp.prototype;
    let count = 0;

    RegExp.prototype.exec = function (subject) {
      const from = this.global || this.sticky ? this.lastIndex : 0;
      const match = exec.call(this, subject);
      const missed = this.sticky ? from : subject.length;

      count += 1 + (match ? match.index + match[0].length : missed) - from;
      return match;
    };

    try {
      maskText(text);
    } finally {
      RegExp.prototype.exec = exec;
    }

    return count;
  }

  // Last, because every pattern in the process is slower once `exec` has been replaced.
  it('grows in step with the text', () => {
    const unit = fc.array(words, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));

    fc.assert(
      fc.property(unit, (text) => {
        expect(steps(text.repeat(800))).toBeLessThan(steps(text.repeat(200)) * 6);
      }),
      { seed: 27, numRuns: 100 },
    );
  });
});

describe('masking JSON', () => {
  it('hides a token that is used as a field’s name', () => {
    expect(maskJson({ [`ghp_${BODY}`]: 1 })).toEqual({ '‹masked 1›': 1 });
  });

  it('copies spared fields as they are', () => {
    const proofBundle = { token: BODY };
    expect(maskJson({ proofBundle }, new Set(['proofBundle']))).toEqual({ proofBundle });
  });

  it('keeps a field named __proto__ as a field', () => {
    const json = '{"__proto__":{"command":"rm"}}';
    expect(JSON.stringify(maskJson(JSON.parse(json)))).toBe(json);
  });

  it('refuses nesting past its limit', () => {
    const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

    expect(maskJson(nested(MAX_JSON_DEPTH))).toEqual(nested(MAX_JSON_DEPTH));
    expect(() => maskJson(nested(MAX_JSON_DEPTH + 1))).toThrow(RangeError);
  });
});

describe('the quick test of JSON text', () => {
  it('passes an ordinary envelope', () => {
    const envelope = { id: 'task-7', security: { authContext: 'jwt', containsSecrets: false } };
    expect(mayHoldSecret(JSON.stringify(envelope))).toBe(false);
  });

  it('is not deceived by escapes', () => {
    expect(mayHoldSecret(String.raw`{"\u0074oken":"abcdef"}`)).toBe(true);
  });

  it('never passes what masking would change', () => {
    const texts = fc.oneof(words, phrases);

    fc.assert(
      fc.property(texts, texts, (name, value) => {
        const message = { [name]: value };
        if (!mayHoldSecret(JSON.stringify(message))) expect(maskJson(message)).toEqual(message);
      }),
      { seed: 27, numRuns: 3000 },
    );
  });
});
