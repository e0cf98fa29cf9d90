import { describe, expect, it } from 'vitest';
import { aDecision, aLink, anAnswer, DEFAULT_GUARDRAILS } from '../model/testing/decisions.ts';
import { refusedBecause } from './answering.ts';
import { omissionIn } from './omissions.ts';

function contextWith({ link = {}, guardrails = {}, readOnly = false } = {}) {
  return { link: aLink(link), guardrails: { ...DEFAULT_GUARDRAILS, ...guardrails }, readOnly };
}

function refusal(request = {}, answer = {}, context = {}) {
  const decision = aDecision(request);
  return refusedBecause(decision, anAnswer(decision, answer), contextWith(context));
}

function signedIn(username, ...roles) {
  return { identity: { username, displayName: username, principalId: null, roles } };
}

const denial = { choice: 'deny', text: 'Not today' };

describe('any answer', () => {
  it('may be sent to an open request over a live link', () => {
    expect(refusal()).toBeNull();
    expect(refusal({}, denial)).toBeNull();
  });

  it.each([
    ['the request changed after it was drawn', { revision: 'second' }, {}, /has changed/],
    ['the request has closed', { open: false }, {}, /no longer open/],
    ['the request offers no such choice', { choices: [] }, {}, /that way/],
    ['the source holds it back', { heldBecause: 'Not listed yet.' }, {}, /Not listed yet/],
    ['the console is read-only', {}, { readOnly: true }, /read-only/],
    ['the link is down', {}, { link: { state: 'down' } }, /GrayMatter is not connected/],
    ['the link has stalled', {}, { link: { state: 'stalled' } }, /not connected/],
    ['the link is catching up', {}, { link: { catchingUp: true } }, /catching up/],
  ])('is refused when %s', (_, request, context, reason) => {
    expect(refusal(request, { revision: 'first' }, context)).toMatch(reason);
    expect(refusal(request, { ...denial, revision: 'first' }, context)).toMatch(reason);
  });

  it.each(['sending', 'sent', 'accepted', 'completed', 'unconfirmed', 'superseded'])(
    'is refused after one that is %s',
    (state) => {
      expect(refusal({ delivery: { state } }, denial)).toMatch(/already been sent/);
    },
  );

  it('may follow one that the backend refused', () => {
    expect(refusal({ delivery: { state: 'refused' } })).toBeNull();
  });

  it('needs a typed name only from someone who is not signed in', () => {
    expect(refusal({ needsName: true }, { name: ' ' })).toBe('Type your name.');
    expect(refusal({ needsName: true }, { name: 'on-call' })).toBeNull();
    expect(refusal({ needsName: true }, {}, { link: signedIn('viewer') })).toBeNull();
  });
});

describe('a denial', () => {
  it('needs a reason', () => {
    expect(refusal({}, { choice: 'deny', text: ' \n' })).toMatch(/Give a reason/);
  });

  it('needs no authority, target or guardrail', () => {
    const checks = [{ label: 'Host is allowed', result: 'fail', binding: true }];
    expect(refusal({ productionTarget: 'api', checks }, denial)).toBeNull();
  });
});

describe('an approval', () => {
  it('is forbidden by a binding guardrail, and not by a warning', () => {
    const check = { label: 'Host is allowed', result: 'fail' };

    expect(refusal({ checks: [{ ...check, binding: true }] })).toMatch(/Host is allowed/);
    expect(refusal({ checks: [{ ...check, binding: false }] })).toBeNull();
  });

  it('takes a second step when the command is clipped', () => {
    const exhibits = [{ kind: 'command', label: 'Command', text: 'rm …', clipped: true }];

    expect(refusal({ exhibits })).toMatch(/Only part/);
    expect(refusal({ exhibits }, { acceptsClipped: true })).toBeNull();
  });
});

describe('an approval of production', () => {
  const production = { productionTarget: 'api.example.com' };
  const typed = { typedTarget: 'api.example.com' };
  const admin = signedIn('admin', 'ROLE_ADMIN');

  it('takes a sign-in, whatever name is typed', () => {
    expect(refusal(production, { ...typed, name: 'admin' })).toMatch(/Sign in/);
  });

  it('takes the role when there are no release owners', () => {
    expect(refusal(production, typed, { link: signedIn('viewer') })).toMatch(/ROLE_ADMIN/);
    expect(refusal(production, typed, { link: admin })).toBeNull();
  });

  it('takes a release owner, with or without the role, when there are some', () => {
    const guardrails = { releaseOwners: ['owner'] };

    expect(refusal(production, typed, { link: admin, guardrails })).toMatch(/release owner/);
    expect(refusal(production, typed, { link: signedIn('owner'), guardrails })).toBeNull();
  });

  it.each(['', 'api', 'API.example.com'])('is refused when the target is typed as "%s"', (text) => {
    expect(refusal(production, { typedTarget: text }, { link: admin })).toMatch(/Type api\./);
  });

  it('forgives the space that a phone keyboard adds', () => {
    expect(refusal(production, { typedTarget: 'api.example.com ' }, { link: admin })).toBeNull();
  });

  it('is never one click, even if the target has no name', () => {
    expect(refusal({ productionTarget: '' }, {}, { link: admin })).not.toBeNull();
  });

  describe('where proof is required', () => {
    const context = { link: admin, guardrails: { requireProof: true } };
    const proof = { verdict: 'verified', matchesClaim: true, fitForProduction: true };

    it('accepts the named graph, verified under trusted keys', () => {
      expect(refusal(production, { ...typed, proof }, context)).toBeNull();
    });

    it.each([
      ['no proof', null],
      ['an incomplete verdict', { ...proof, verdict: 'incomplete' }],
      ['another graph', { ...proof, matchesClaim: false }],
      ['test keys', { ...proof, fitForProduction: false }],
    ])('refuses %s', (_, offered) => {
      expect(refusal(production, { ...typed, proof: offered }, context)).toMatch(/needs the proof/);
    });

    it('asks nothing more of other environments', () => {
      expect(refusal({}, {}, context)).toBeNull();
    });
  });
});

describe('a reply', () => {
  it('needs text', () => {
    expect(refusal({ choices: ['reply'] }, { choice: 'reply' })).toBe('Type a reply.');
    expect(refusal({ choices: ['reply'] }, { choice: 'reply', text: 'Yes' })).toBeNull();
  });

  it('to a form needs a pick for every question', () => {
    const question = { question: 'Which?', header: null, multiple: false, options: [] };
    const form = aDecision({ choices: ['reply'], form: [question, question] });
    const lacking = (picks) =>
      omissionIn(form, anAnswer(form, { choice: 'reply', picks }), contextWith())?.field;

    expect(lacking([['a']])).toBe('picks');
    expect(lacking([['a'], [' ']])).toBe('picks');
    expect(lacking([['a'], ['b']])).toBeUndefined();
  });
});
