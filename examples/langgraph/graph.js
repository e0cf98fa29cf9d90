// A graph that stops for a person, who answers in Swarmdeck:  npm install && node graph.js
import {
  Annotation,
  Command,
  END,
  INTERRUPT,
  interrupt,
  isInterrupted,
  MemorySaver,
  START,
  StateGraph,
} from '@langchain/langgraph';
import { connect } from 'swarmdeck/agent';

const State = Annotation.Root({ order: Annotation(), amount: Annotation(), result: Annotation() });

const graph = new StateGraph(State)
  // A model would work out the amount here.
  .addNode('assess', () => ({ amount: 240 }))
  .addNode('refund', ({ order, amount }) => {
    const { approved, reason } = interrupt({ title: `Refund ${order}`, data: { order, amount } });
    return { result: approved ? `Refunded ${amount} for ${order}` : `No refund: ${reason}` };
  })
  .addEdge(START, 'assess')
  .addEdge('assess', 'refund')
  .addEdge('refund', END)
  .compile({ checkpointer: new MemorySaver() });

const agent = await connect({ name: 'refunds' });
const thread = { configurable: { thread_id: 'order-1042' } };

let state = await graph.invoke({ order: 'order 1042' }, thread);

while (isInterrupted(state)) {
  const [{ value: request }] = state[INTERRUPT];
  const answer = await agent.ask(request, {
    onOpen: ({ url }) => console.error(`Waiting for approval: ${url}`),
  });

  const approved = answer.state === 'approved';
  const resume = () =>
    graph.invoke(new Command({ resume: { approved, reason: answer.reason } }), thread);

  state = await (approved ? answer.run(resume) : resume());
}

console.log(state.result);
await agent.close();
