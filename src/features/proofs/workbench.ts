/** What is open in the Proofs view. It outlives the view, so that leaving it loses nothing. */

import { create } from 'zustand';
import type { Examination } from '../../chio/examine.ts';
import type { FoundBundle } from '../../chio/intake/bundle.ts';
import { FLAWS, type FlawName } from '../../chio/mint/flawList.ts';
import { messageOf } from '../../model/action.ts';
import { getNow } from '../../store/clock.ts';
import { formatCount } from '../../ui/format.ts';
import { checkSignedFile, type SignedFile } from './audit/signedFile.ts';
import { droppedFiles, type PickedFile } from './open/files.ts';
import type { Dropped } from './open/takeDrop.ts';
import type { NamedKey } from './trust/keyFile.ts';
import { namedKeys, trustedKeys, trustOf, useKeyring } from './trust/keyring.ts';
import { Verifier, type Work } from './verifier/Verifier.ts';

/** One bundle's verdict, with everything that it depended on. */
export interface Result extends Examination {
  bundle: FoundBundle;
  keys: NamedKey[];
  atMs: number;
  /** The time was chosen by the reviewer, not read from the clock. */
  isAsOf: boolean;
  isSample: boolean;
}

interface Opened {
  bundles: FoundBundle[];
  /** An audit export or a receipt, opened in place of any bundle. */
  signed?: SignedFile;
  /** Set for samples alone, and used in place of the reviewer's keys. */
  sampleKeys?: NamedKey[];
}

type Phase =
  | { kind: 'empty' }
  | { kind: 'working'; work: Work }
  | { kind: 'stopped'; because: string }
  | { kind: 'signed'; file: SignedFile }
  | { kind: 'done'; results: Result[] };

interface Workbench {
  phase: Phase;
  opened: Opened | null;
  asOfMs: number | null;
}

const EMPTY: Workbench = { phase: { kind: 'empty' }, opened: null, asOfMs: null };

export const useWorkbench = create<Workbench>(() => EMPTY);

const verifier = new Verifier(showWork);
let job = new AbortController();

useKeyring.subscribe(() => {
  if (!useWorkbench.getState().opened?.sampleKeys) verifyAgain();
});

export function prepare(): void {
  verifier.start();
}

export function openFiles(files: PickedFile[]): Promise<void> {
  return open(() => read(files));
}

export function openDrop(dropped: Dropped[]): Promise<void> {
  return open(async (signal) => {
    const files = await droppedFiles(dropped, (count) => {
      signal.throwIfAborted();
      showWork({ label: `Listing files: ${formatCount(count)}`, done: 0, total: 0 });
    });
    return read(files);
  });
}

async function read(files: PickedFile[]): Promise<Opened> {
  const signed = await checkSignedFile(files);
  return signed
    ? { bundles: [], signed }
    : { bundles: await verifier.call((api) => api.open(files)) };
}

export function openBundle(bundle: FoundBundle): Promise<void> {
  return open(async () => ({ bundles: [bundle] }));
}

export type SampleName = FlawName | 'valid' | 'export';

/** Samples are minted on the spot, so they never expire. */
export function openSamples(names: SampleName[]): Promise<void> {
  return open(async () => {
    const opened: Opened = { bundles: [] };

    for (const name of names) {
      const flaw = FLAWS.find((known) => known.name === name);
      const minted = await verifier.call((api) =>
        api.mint({ nowMs: getNow(), flaw: flaw?.name, exported: name === 'export' }),
      );

      opened.sampleKeys = namedKeys(minted, 'Trusted for samples only');
      opened.bundles.push({
        path: name,
        notes: [],
        files: minted.files,
        pin: { verdict: flaw ? 'rejected' : 'verified', failure: flaw?.sentence ?? null },
      });
    }
    return opened;
  });
}

/** Null goes back to the present. */
export function verifyAsOf(asOfMs: number | null): void {
  useWorkbench.setState({ asOfMs });
  verifyAgain();
}

export function verifyAgain(): void {
  const { opened } = useWorkbench.getState();
  if (opened) void run(async () => opened);
}

export function cancel(): void {
  stop();
  useWorkbench.setState({ phase: { kind: 'stopped', because: 'Cancelled.' } });
}

export function close(): void {
  stop();
  useWorkbench.setState(EMPTY);
}

type Load = (signal: AbortSignal) => Promise<Opened>;

/** A chosen time belongs to the bundle it was chosen for. */
function open(load: Load): Promise<void> {
  useWorkbench.setState({ opened: null, asOfMs: null });
  return run(load);
}

function stop(): void {
  job.abort();
  verifier.cancel();
  verifier.start();
}

/** Clears the old verdict first, so that it is never shown with keys or a time it did not use. */
async function run(load: Load): Promise<void> {
  stop();
  job = new AbortController();
  const { signal } = job;
  useWorkbench.setState({
    phase: { kind: 'working', work: { label: 'Opening', done: 0, total: 0 } },
  });

  try {
    const opened = await load(signal);
    signal.throwIfAborted();
    useWorkbench.setState({ opened });

    const results = await examineAll(opened, signal);
    const file = opened.signed;

    useWorkbench.setState({ phase: file ? { kind: 'signed', file } : { kind: 'done', results } });
  } catch (error) {
    if (signal.aborted) return;
    useWorkbench.setState({ phase: { kind: 'stopped', because: messageOf(error) } });
  }
}

async function examineAll({ bundles, sampleKeys }: Opened, signal: AbortSignal): Promise<Result[]> {
  const { asOfMs } = useWorkbench.getState();
  const terms = {
    keys: sampleKeys ?? trustedKeys(),
    atMs: asOfMs ?? getNow(),
    isAsOf: asOfMs !== null,
    isSample: sampleKeys !== undefined,
  };

  const results: Result[] = [];
  for (const bundle of bundles) {
    const found = await verifier.call((api) =>
      api.examine(bundle, trustOf(terms.keys), terms.atMs),
    );
    signal.throwIfAborted();
    results.push({ ...found, ...terms, bundle });
  }
  return results;
}

function showWork(work: Work): void {
  if (useWorkbench.getState().phase.kind !== 'working') return;
  useWorkbench.setState({ phase: { kind: 'working', work } });
}
