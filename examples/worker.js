// A worker that shows in the fleet, takes commands, reports its tasks, and asks before it deploys.
// Run it with `node worker.js`, and send it the command `release` from the Fleet view.
import { connect } from 'swarmdeck/agent';

const agent = await connect({ name: 'builder', commands: { release } });
console.error(`${agent.name} is waiting for commands.`);

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => agent.close());

async function release({ from }) {
  const task = await agent.task('Release 4.15');

  const build = await task.subtask('Build');
  await build.complete('Built 12 packages');

  const answer = await agent.ask(
    { title: 'Ship 4.15', environment: 'staging', reason: `${from} asked for a release.` },
    { onOpen: ({ url }) => console.error(`Waiting for approval: ${url}`) },
  );

  if (answer.state !== 'approved') {
    await task.fail(`The deploy was ${answer.state}.`);
    throw new Error(answer.reason ?? 'It was not approved.');
  }

  await answer.run(() => console.log('Deployed 4.15')); // The real work goes here.
  await task.complete();
}
