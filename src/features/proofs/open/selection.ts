import { changeQueryString } from '../../../ui/url.ts';

/** Clears the selected task and file, which belong to the previous bundle. */
export function clearSelection({ replace = true } = {}): void {
  changeQueryString({ bundle: null, node: null, edge: null, show: null, file: null }, { replace });
}
