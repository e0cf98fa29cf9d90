import { consoleIdentity } from '../../src/decisions/policy.ts';
import type { Guardrails } from '../../src/model/config.ts';
import type { RequestBackend, RequestBackends } from '../decisions/backend.ts';

/** Everyone who is let in may read a request made over HTTP. Its asker fetches the answer. */
export function httpBackend(others: RequestBackends, guardrails: Guardrails): RequestBackend {
  return {
    reader: async () => ({ mayRead: () => true, withheld: null }),

    async voter(person, typedName) {
      if (person.busAuthorization && others.bus) return others.bus.voter(person, typedName);
      return { person, name: person.name, identity: consoleIdentity(person, guardrails) };
    },
  };
}
