import { describe, expect, it } from 'vitest';
import { events, RELEASE_OWNER } from '../../mock-server/index.ts';
import {
  askOnRelay,
  openConsole,
  queen,
  reloadOffline,
  seconds,
  serveBackends,
  startBackends,
  startDeck,
  until,
} from './testing/deck.ts';

/** One open request on each backend. Returns their ids. */
function askEverywhere({ bus, daemon, relay }) {
  return [
    bus.publish(events.deployRequest()).correlationId,
    daemon.askRunPermission().id,
    askOnRelay(relay).id,
  ];
}

const allPending = (ids) => Object.fromEntries(ids.map((id) => [id, 'pending']));

describe('open requests', () => {
  it.concurrent('made before any page was open reach it, its reload and a late browser', async (test) => {
    const backends = await startBackends(test);
    const server = await serveBackends(test, backends);
    await backends.bus.subscribed();

    const expected = allPending(askEverywhere(backends));
    const first = await openConsole(test, server);
    await until(() => expect(first.states()).toEqual(expected));
    await first.engine.close();
    await server.restart();

    const reloaded = await openConsole(test, server, { chunks: first.chunks });
    const late = await openConsole(test, server);

    for (const deck of [reloaded, late]) {
      await deck.current();
      await until(() => expect(deck.states()).toEqual(expected));
    }
  });

  it('outlast 100,000 other events, on the board and in the journal', async (test) => {
    const world = await startDeck(test, { watch: false });
    const { bus, deck } = world;

    const ids = [...askEverywhere(world), bus.approvals.open().id];
    await until(() => expect(deck.states()).toEqual(allPending(ids)));

    const agent = events.agent('chatty');
    const types = ['task.requested', 'task.progress', 'git.pushed', 'presence.heartbeat'];

    for (let sent = 0; sent < 100_000; ) {
      for (const end = sent + 5000; sent < end; sent += 1) {
        const thread = { eventId: `e${sent + 1}`, correlationId: `t${Math.floor(sent / 4)}` };
        bus.publish(events.event(types[sent % 4], agent, thread));
      }

      await until(() => expect(deck.board.activity.get(`graymatter:e${sent}`)).not.toBeNull());
      await deck.engine.save();
    }

    await until(() => expect(deck.engine.status().storage.entries).toBeLessThan(57_000));
    expect(deck.engine.status().storage.problem).toBeNull();
    expect(deck.states()).toEqual(allPending(ids));

    const reloaded = await reloadOffline(test, world);
    expect(reloaded.board.activity.get('graymatter:e1')).toBeNull();
    expect(reloaded.states()).toEqual(allPending(ids));
  }, 180_000);

  it.concurrent('of the daemon cannot be answered after a reload until it lists them again', async (test) => {
    const { daemon, server, deck } = await startDeck(test);
    const [kept, gone] = [daemon.askRunPermission(), daemon.askRunPermission()];

    await Promise.all([deck.sees(kept.id), deck.sees(gone.id)]);
    await deck.engine.close();
    gone.withdraw();

    const release = daemon.holdRoute(/^GET /);
    const reloaded = await openConsole(test, server, { chunks: deck.chunks });

    await reloaded.sees(kept.id, { open: true });
    await expect(reloaded.answer(kept.id)).rejects.toThrow();
    expect(daemon.answers.all()).toEqual([]);

    release();
    await reloaded.sees(gone.id, { state: 'withdrawn' });
    await reloaded.sees(kept.id, { heldBecause: null });
    await reloaded.current();
    await reloaded.answer(kept.id);

    expect(await kept.answer).toMatchObject({ result: 'allowed' });
  });
});

describe('the decision history', () => {
  it.concurrent('is the same after retention has dropped all that it may, twice over', async (test) => {
    const world = await startDeck(test, { watch: false });
    const { bus, daemon, relay, deck } = world;

    await deck.engine.session('graymatter').signIn(RELEASE_OWNER.username, RELEASE_OWNER.password);
    await deck.current();

    const [deploy, permission, question] = askEverywhere(world);
    const denied = bus.publish(events.deployRequest());
    const approval = bus.approvals.open().id;
    const elsewhere = daemon.askRunPermission({ command: 'rm -rf build' });
    const withdrawn = daemon.askRunPermission({ command: 'rm -rf cache' });
    const answered = askOnRelay(relay, 'Which base?');

    for (const id of [deploy, permission, question, approval, elsewhere.id, withdrawn.id]) {
      await deck.sees(id);
    }

    await deck.answer(deploy);
    await deck.answer(permission, { choice: 'deny', text: 'Not on main' });
    await deck.answer(approval, { choice: 'deny', text: 'Not today' });
    bus.publish(events.denial(denied));
    elsewhere.answerElsewhere({ allow: true });
    withdrawn.withdraw();
    relay.add(answered.reply('Ten'));

    bus.publish(events.event('git.pushed', events.agent('codex'), { eventId: 'noise' }));
    relay.add(queen.root('Nobody asks anything here', [], seconds()));

    await until(() => {
      expect(deck.board.decisions.all().filter((row) => row.open)).toMatchObject([
        { id: question },
      ]);
      expect(deck.board.decisions.size).toBe(8);
      expect(deck.board.activity.get('graymatter:noise')).not.toBeNull();
    });

    const history = ({ board }) =>
      Object.fromEntries(
        board.decisions.all().map(({ key, state, open, title, exhibits, ruling, askedAt }) => {
          return [key, { state, open, title, exhibits, ruling, askedAt }];
        }),
      );

    const before = history(deck);
    let latest = await reloadOffline(test, world);

    // A reload seals the newest chunk, and the second round is judged by a reducer that knows less.
    for (const _round of [1, 2]) {
      await latest.age();
      latest = await reloadOffline(test, { ...world, deck: latest });

      expect(latest.board.activity.get('graymatter:noise')).toBeNull();
      expect(history(latest)).toEqual(before);
    }
  });
});

describe('a link', () => {
  it.concurrent('asks for a sign-in when its token is revoked, and goes on with the new one', async (test) => {
    const { bus, deck } = await startDeck(test, { watch: false });
    const signIn = () =>
      deck.engine.session('graymatter').signIn(RELEASE_OWNER.username, RELEASE_OWNER.password);

    await signIn();
    await deck.current();
    const request = bus.publish(events.deployRequest()).correlationId;
    await deck.sees(request);

    bus.configure({ requireSignIn: true });
    bus.revokeTokens();
    bus.cut();
    await until(() => expect(deck.link('graymatter').state).toBe('sign-in'));

    const missed = bus.approvals.open().id;
    await signIn();
    await deck.current();

    await until(() => expect(deck.states()).toEqual(allPending([request, missed])));
    expect(bus.subscribers('/topic/agent-commands')).toBe(1);
    expect(deck.link('graymatter').gaps).not.toEqual([]);
  });

  it.concurrent('is doubted the moment that the device wakes, and then catches up', async (test) => {
    const world = await startDeck(test);
    const { bus, daemon, relay, deck } = world;

    daemon.stall();
    relay.faults.frozen = true;
    const ids = askEverywhere(world);

    deck.engine.wake();
    relay.faults.frozen = false;

    const claimsToBeCurrent = (link) => link.state === 'live' && !link.catchingUp;
    expect(deck.board.links.all().filter(claimsToBeCurrent)).toEqual([]);

    await deck.current();
    await until(() => expect(deck.states()).toEqual(allPending(ids)));

    // It is the server's. The page reads the log.
    await until(() => expect(bus.connections()).toBe(1));
  });
});
