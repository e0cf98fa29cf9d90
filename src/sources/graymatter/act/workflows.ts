import { failure, type Outcome } from '../../../model/action.ts';
import { isBroker } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { NOT_CURRENT } from './outgoing.ts';

/** No slash or wildcard, so that an id can name only its own topic. */
const WORKFLOW_ID = /^[\w.:-]{1,160}$/;

/** The workflows whose own topics are subscribed, for as long as the connection is kept. */
export class Workflows {
  readonly #link: BusLink;
  readonly #followed = new Set<string>();

  constructor(link: BusLink) {
    this.#link = link;
  }

  set(workflowId: string, follow: boolean): Outcome {
    const { context, bus } = this.#link;
    const id = workflowId.trim();

    if (!WORKFLOW_ID.test(id)) {
      return failure('A workflow id has only letters, digits, dots, colons and hyphens.');
    }

    // RabbitMQ refuses any slash after the one that follows `/topic`.
    const topic = `/topic/workflow${isBroker(context) ? '.' : '/'}${id}`;

    if (follow) {
      if (!bus.follow(topic)) return failure(NOT_CURRENT);
      this.#followed.add(id);
    } else {
      bus.unfollow(topic);
      this.#followed.delete(id);
    }

    context.report({ followedWorkflows: [...this.#followed] });
    return { ok: true, id };
  }
}
