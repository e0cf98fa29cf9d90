import type { Draft } from '../identity.ts';
import { LARGEST_BOUND } from '../problems/primes.ts';
import { type Part, type Problem, readNumber, withCommas } from '../problems/problem.ts';
import type { Role, Turn } from './agent.ts';
import type { ThreadView } from './thread.ts';

interface WorkerTurn extends Turn {
  /** The first worker is the dependable one. Faults happen to the second. */
  workerIndex: 0 | 1;
}

export function worker(name: string, workerIndex: 0 | 1, specialty: string[]): Role {
  return {
    profile: { name, specialty },
    contribute: (thread, turn) => work(thread, { ...turn, workerIndex }),
  };
}

async function work(thread: ThreadView, turn: WorkerTurn): Promise<Draft | undefined> {
  const { problem } = thread;
  if (!problem) return turn.workerIndex === 0 ? askForHelp(thread, turn.me) : undefined;
  if (hasStopped(thread, turn)) return undefined;

  const [first, second] = problem.parts;
  if (first && !second) {
    const due = thread.resultsFor(first).length === 0 && (turn.workerIndex === 0 || turn.impatient);
    return due ? report(thread, first, turn) : undefined;
  }
  if (!thread.plan) return undefined;

  const held = problem.parts.find((part) => owes(thread, part, turn.me));
  if (held) return report(thread, held, turn);

  return claim(thread, problem, turn) ?? synthesize(thread, problem, turn);
}

function hasStopped(thread: ThreadView, { workerIndex, me }: WorkerTurn): boolean {
  if (thread.suffers('out-of-budget')) return thread.ofType('result', me).length > 0;
  return (
    workerIndex === 1 && thread.suffers('worker-dies') && thread.ofType('claim', me).length > 0
  );
}

function owes(thread: ThreadView, part: Part, me: string): boolean {
  return (
    thread.claimsOn(part).some((note) => note.pubkey === me) &&
    !thread.resultsFor(part).some((note) => note.pubkey === me)
  );
}

/** Each takes alternate parts, so that claims collide only when something has gone wrong. */
function claim(thread: ThreadView, problem: Problem, turn: WorkerTurn): Draft | undefined {
  if (thread.suffers('over-claim')) {
    if (thread.ofType('claim', turn.me).length > 0) return undefined;

    const everything = problem.parts.map((part) => part.label).join(' and ');
    return thread.reply('claim', `Claiming ${everything}`, thread.plan);
  }

  const open = problem.parts.filter((part) => thread.resultsFor(part).length === 0);
  const own = open.find(
    (part) =>
      problem.parts.indexOf(part) % 2 === turn.workerIndex && thread.claimsOn(part).length === 0,
  );
  if (own) return thread.reply('claim', `Claiming ${own.label}`, thread.plan);

  const [abandoned] = open;
  const coveringAlready = problem.parts.some(
    (part, index) =>
      index % 2 !== turn.workerIndex &&
      thread.claimsOn(part).some((note) => note.pubkey === turn.me),
  );
  if (!abandoned || !(turn.impatient || coveringAlready)) return undefined;

  const text = `Taking over ${abandoned.label}\n\nNobody else seems to be working on it.`;
  return thread.reply('claim', text, thread.plan);
}

async function report(thread: ThreadView, part: Part, turn: WorkerTurn): Promise<Draft> {
  let findings = await part.solve(turn.query);

  if (turn.workerIndex === 1 && thread.suffers('wrong-subtotal')) {
    findings = findings.replace(/[\d,]+$/, (figure) => withCommas(readNumber(figure) + 100));
  }

  const ownClaim = thread.claimsOn(part).find((note) => note.pubkey === turn.me);
  return thread.reply('result', `Result for ${part.label}\n\n${findings}`, ownClaim);
}

async function synthesize(
  thread: ThreadView,
  problem: Problem,
  turn: WorkerTurn,
): Promise<Draft | undefined> {
  const nobodyHas = turn.impatient && thread.ofType('synthesis').length === 0;
  const due = turn.workerIndex === 0 ? thread.ofType('synthesis', turn.me).length === 0 : nobodyHas;
  if (!due || !thread.allResults()) return undefined;

  // Unlike the queen, a worker does every part again before signing a total.
  const checked = await Promise.all(problem.parts.map((part) => part.solve(turn.query)));
  return thread.reply('synthesis', problem.combine(checked));
}

function askForHelp(thread: ThreadView, me: string): Draft | undefined {
  const [question] = thread.ofType('question', me);
  if (!question) {
    const text = [
      'How would you like me to go about this?',
      `My script covers only simple sums, adding primes up to ${withCommas(LARGEST_BOUND)}, ` +
        'the #poc-fragment message and the #poc-city dataset.',
    ];
    return thread.reply('question', text.join('\n\n'));
  }

  const answer = thread.repliesTo(question).find((note) => note.pubkey !== me);
  if (!answer || thread.ofType('progress', me).length > 0) return undefined;

  return thread.reply('progress', 'Thank you. A real worker would carry on from here.', answer);
}
