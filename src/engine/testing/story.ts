import { events } from '../../../mock-server/index.ts';
import { person, queen, worker } from './deck.ts';

// A swarm's morning, in rounds. In each, every backend settles the last round's request and opens
// another. Two sets of backends that are told it end up holding the same.

const codex = events.agent('codex');

function deployRequest(round, at) {
  return events.deployRequest({
    at,
    eventId: `request-${round}`,
    correlationId: `deploy-${round}`,
  });
}

export function busRound(round, at) {
  const answer = round % 2 ? events.approval : events.denial;

  const step = (type, task, lag) =>
    events.event(type, codex, {
      at: at + lag,
      eventId: `${type}-${task}`,
      correlationId: `task-${task}`,
    });

  return [
    step('task.completed', round - 1, 0),
    answer(deployRequest(round - 1, at), { at: at + 1, eventId: `answer-${round - 1}` }),
    step('task.assigned', round, 2),
    step('task.started', round, 3),
    deployRequest(round, at + 4),
  ];
}

export function relayRound(round, at) {
  const swarm = (index) => {
    const seconds = Math.floor(at / 1000) + index - round;
    const root = queen.root(`Count the primes below ${index}00`, [], seconds);
    const question = worker.reply(root, 'From zero?', { type: 'question', at: seconds });

    return [root, question, person.reply(root, 'Yes', { parent: question, at: seconds + 1 })];
  };

  const replies = round === 0 ? [] : swarm(round - 1).slice(2);
  return [...replies, ...swarm(round).slice(0, 2)];
}

/** Returns the way to play a round. A run dies with its daemon, so a round may do without one. */
export function daemonPlayer(daemon) {
  const session = daemon.session();
  let settleLast = () => {};

  return ({ round, withRun }) => {
    settleLast();
    session.prompt(`Look at part ${round}`);
    session.runTool('Bash', { command: `make part-${round}` });

    const question = daemon.askQuestion({ session, text: `Keep part ${round}?` });
    const permission = withRun && daemon.askRunPermission({ command: `rm -r part-${round}` });

    settleLast = () => {
      question.answerElsewhere('Keep it');
      if (!permission) return;

      permission.answerElsewhere(round % 2 === 0);
      permission.run.end();
    };

    return [question.id, ...(permission ? [permission.id] : [])];
  };
}
