import { describe, expect, it, vi } from 'vitest';
import type { Entry } from '../../journal/entry.ts';
import { freshStore } from '../testing/rig.ts';
import type { ChunkStore } from './chunks.ts';
import { Journal } from './journal.ts';

const CAPS = { entries: 1000, characters: 1_000_000 };

const entry = (at: number, input: unknown = 'noise'): Entry => ({ at, source: 'swarmd', input });
const isRequest = (each: Entry) => 'input' in each && each.input === 'request';

function fill(journal: Journal, from: number, to: number, input?: unknown) {
  for (let at = from; at < to; at += 1) journal.append(entry(at, input));
}

async function restored(store: ChunkStore) {
  const journal = new Journal(store, 'j', CAPS);
  const entries: Entry[] = [];

  await journal.restore((chunk) => {
    entries.push(...chunk);
    return 0;
  });

  return { journal, entries };
}

describe('the journal', () => {
  it('gives back what it was given, once and in order, however often it is saved', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j');

    for (let from = 0; from < 1400; from += 70) {
      fill(journal, from, from + 70);
      void journal.save();
      if (from % 3 === 0) await journal.save();
    }
    await journal.save();

    const expected = Array.from({ length: 1400 }, (_, at) => entry(at));
    expect((await restored(store)).entries).toEqual(expected);
    expect(await journal.entries()).toEqual(expected);
  });

  it('stays within its cap and still holds the requests from long before', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', CAPS);

    journal.append(entry(0, 'request'));

    for (let from = 1; from < 10_000; from += 1000) {
      fill(journal, from, from + 1000);
      await journal.save();
      await journal.trim(0, isRequest);
    }

    const { entries } = await restored(store);
    expect(entries[0]).toEqual(entry(0, 'request'));
    expect(entries.at(-1)).toEqual(entry(10_000));
    expect(entries.length).toBeLessThanOrEqual(CAPS.entries + 500);
  });

  it('drops what is past retention, even from a journal too quiet to fill a chunk', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', CAPS);
    const day = 86_400_000;

    journal.append(entry(0));
    journal.append(entry(1, 'request'));
    journal.append(entry(day));
    await journal.save();
    await journal.trim(day / 2, isRequest);

    expect((await restored(store)).entries).toEqual([entry(1, 'request'), entry(day)]);
  });

  it('lets go of what it kept once that is superseded', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j', CAPS);

    for (let from = 0; from < 20_000; from += 500) {
      fill(journal, from, from + 500);
      await journal.save();
      await journal.trim(0, (each) => each.at >= from - 1000);
    }

    expect((await restored(store)).entries.length).toBeLessThan(5000);
  });

  it('loses only the line that is damaged, and counts it', async () => {
    const store = freshStore();
    const text = [JSON.stringify(entry(1)), '{"at":2,"sou', JSON.stringify(entry(3))].join('\n');
    await store.write({ journal: 'j', sifted: false, text });

    const { journal, entries } = await restored(store);

    expect(entries).toEqual([entry(1), entry(3)]);
    expect(journal.status().unreadable).toBe(1);
  });

  it('reports a full store, and catches up once there is room', async () => {
    const store = freshStore();
    const journal = new Journal(store, 'j');
    vi.spyOn(store, 'write').mockRejectedValueOnce(new DOMException('', 'QuotaExceededError'));

    fill(journal, 0, 3);
    await journal.save();
    expect(journal.status().problem).toContain('is full');

    await journal.save();
    expect(journal.status().problem).toBeNull();
    expect((await restored(store)).entries).toHaveLength(3);
  });
});
