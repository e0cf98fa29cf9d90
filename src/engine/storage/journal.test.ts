import { deleteDB, openDB } from 'idb';
import { describe, expect, it, vi } from 'vitest';
import type { Entry } from '../journal/entry.ts';
import { freshStore } from '../testing/rig.ts';
import { ChunkStore } from './chunks.ts';
import { Journal } from './journal.ts';

const CAPS = { entries: 1000, characters: 1_000_000 };

const entry = (at: number, input: unknown = 'noise'): Entry => ({ at, source: 'swarmd', input });
const isRequest = (each: Entry) => 'input' in each && each.input === 'request';

function fill(journal: Journal, from: number, to: number, input?: unknown) {
  for (let at = from; at < to; at += 1) journal.append(entry(at, input));
}

async function restored(store: ChunkStore) {
  const journal = new Journal(store, 'j', isRequest, CAPS);
  const entries: Entry[] = [];

  await journal.restore((chunk) => {
    entries.push(...chunk);
    return 0;
  });

  return { journal, entries };
}

describe('the journal', () => {
  it('reports no problem while it is first read, and one once it is deleted', async () => {
    const journal = new Journal(new ChunkStore('deleted'), 'j', isRequest);
    const restoring = journal.restore(() => 0);

    await Promise.resolve();
    expect(journal.status().problem).toBeNull();
    await restoring;

    await deleteDB('deleted');
    fill(journal, 0, 1);
    await journal.save();

    expect(journal.status().problem).toContain('deleted the stored journal');
  });

  it('writes a steady stream only a few times over', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', isRequest);
    const write = vi.spyOn(store, 'write');

    for (let from = 0; from < 500; from += 25) {
      fill(journal, from, from + 25, 'x'.repeat(900));
      await journal.save();
    }

    const written = write.mock.calls.flat(2).reduce((sum, { text }) => sum + text.length, 0);
    expect(written).toBeLessThan(3 * journal.status().characters);
  });

  it('gives back what it was given, once and in order, however often it is saved', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', isRequest);

    for (let from = 0; from < 1400; from += 70) {
      fill(journal, from, from + 70);
      void journal.save();
      if (from % 3 === 0) await journal.save();
    }
    await journal.save();

    const expected = Array.from({ length: 1400 }, (_, at) => entry(at));
    expect((await restored(store)).entries).toEqual(expected);
    expect(await journal.entries()).toEqual({ entries: expected, unreadable: 0 });
  });

  it('stays within its cap and still holds the requests from long before', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', isRequest, CAPS);

    journal.append(entry(0, 'request'));

    for (let from = 1; from < 10_000; from += 1000) {
      fill(journal, from, from + 1000);
      await journal.save();
      await journal.trim(0);
    }

    const { entries } = await restored(store);
    expect(entries[0]).toEqual(entry(0, 'request'));
    expect(entries.at(-1)).toEqual(entry(10_000));
    expect(entries.length).toBeLessThanOrEqual(CAPS.entries + 500);
  });

  it('drops what is past retention, even from a journal too quiet to fill a chunk', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', isRequest, CAPS);
    const day = 86_400_000;

    journal.append(entry(0));
    journal.append(entry(1, 'request'));
    journal.append(entry(day));
    await journal.save();
    await journal.trim(day / 2);

    expect((await restored(store)).entries).toEqual([entry(1, 'request'), entry(day)]);
  });

  it('lets go of what it kept once that is superseded', async () => {
    const store = freshStore();
    let from = 0;
    const journal = new Journal(store, 'j', (each) => each.at >= from - 1000, CAPS);

    for (; from < 20_000; from += 500) {
      fill(journal, from, from + 500);
      await journal.save();
      await journal.trim(0);
    }

    expect((await restored(store)).entries.length).toBeLessThan(5000);
  });

  it('loses only the line that is damaged, and counts it', async () => {
    const store = freshStore();
    const text = [JSON.stringify(entry(1)), '{"at":2,"sou', JSON.stringify(entry(3))].join('\n');
    await store.write([{ journal: 'j', sifted: false, text }]);

    const { journal, entries } = await restored(store);

    expect(entries).toEqual([entry(1), entry(3)]);
    expect(journal.status().unreadable).toBe(1);
  });

  it('reports a full store, and catches up once there is room', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', isRequest);
    vi.spyOn(store, 'write').mockRejectedValueOnce(new DOMException('', 'QuotaExceededError'));

    fill(journal, 0, 3);
    await journal.save();
    expect(journal.status().problem).toContain('is full');

    await journal.save();
    expect(journal.status().problem).toBeNull();
    expect((await restored(store)).entries).toHaveLength(3);
  });

  it('holds on to a request, and little else, for as long as the store stays full', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', isRequest);

    journal.append(entry(0, 'request'));
    fill(journal, 1, 400, 'x'.repeat(100_000));
    expect(journal.status().characters).toBeLessThan(17_000_000);

    await journal.save();
    expect(journal.status().problem).toMatch(/^\d+ entries were never stored/);

    const [request, mark] = (await restored(store)).entries;
    expect(request).toEqual(entry(0, 'request'));
    expect(mark).toMatchObject({
      gap: { from: 0, to: 5, reason: expect.stringContaining('store') },
    });
  });

  it('goes on saying that it could not be read, though it can be written', async () => {
    const store = freshStore();
    vi.spyOn(store, 'read').mockRejectedValueOnce(new DOMException('', 'UnknownError'));
    const { journal } = await restored(store);

    journal.append(entry(1));
    await journal.save();

    expect(journal.status().problem).toContain('earlier history is missing');
  });

  it('leaves a newer release’s database alone, and tries it again', async () => {
    const store = new ChunkStore('denied-at-first');
    const journal = new Journal(store, 'j', isRequest);

    (await openDB('denied-at-first', 2)).close();
    journal.append(entry(1));
    await journal.save();
    expect(journal.status().problem).toContain('A newer Swarmdeck');

    indexedDB.deleteDatabase('denied-at-first');
    await journal.save();
    expect(journal.status().problem).toBeNull();
  });
});

describe('a journal that another worker shares', () => {
  it('does not judge entries that only the other has seen', async () => {
    const store = freshStore();
    const theirs = new Journal(store, 'j', isRequest);

    theirs.append(entry(0));
    await theirs.save();

    const ours = new Journal(store, 'j', () => false);
    await ours.restore(() => 0);

    theirs.append(entry(1, 'request'));
    await theirs.save();
    await ours.trim(Infinity);

    expect((await restored(store)).entries).toContainEqual(entry(1, 'request'));
  });

  it('loses no request when both trim at once', async () => {
    const store = freshStore();
    const first = new Journal(store, 'j', isRequest);

    for (let at = 0; at < 3000; at += 1) first.append(entry(at, at % 2 ? 'request' : 'noise'));
    await first.save();

    const workers = [await restored(store), await restored(store), await restored(store)];
    await Promise.all(workers.map(({ journal }, index) => journal.trim(1000 * (index + 1))));

    expect((await restored(store)).entries.filter(isRequest)).toHaveLength(1500);
  });

  it('lets a later release upgrade the database', async () => {
    await restored(new ChunkStore('upgraded'));

    expect((await openDB('upgraded', 2)).version).toBe(2);
  });
});
