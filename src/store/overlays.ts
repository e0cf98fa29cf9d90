import { create } from 'zustand';
import { messageOf } from '../model/action.ts';

type Overlay =
  { kind: 'palette' } | { kind: 'help' } | { kind: 'message'; title: string; text: string };

/** The frame's own dialogs. At most one is open. */
export const useOverlay = create<Overlay | null>(() => null);

export function showOverlay(overlay: Overlay | null): void {
  useOverlay.setState(overlay, true);
}

export function showFailure(title: string, error: unknown): void {
  showOverlay({ kind: 'message', title, text: messageOf(error) });
}

/** Shows a failure in a dialog, for work that has nowhere else to show it. */
export function reportFailure(title: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => showFailure(title, error));
}

/** Something to tell the person wherever they are, without interrupting them. */
export interface Notice {
  text: string;
  /** Where to see more. */
  route?: string;
}

export const useNotices = create<Notice[]>(() => []);

export function showNotice(notice: Notice): void {
  useNotices.setState((notices) => [...notices, notice], true);
}

export function dismissNotice(notice: Notice): void {
  useNotices.setState((notices) => notices.filter((each) => each !== notice), true);
}
