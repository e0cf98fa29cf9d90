import { changeQueryString } from '../../../ui/url.ts';

/** What was selected in one bundle means nothing in the next. */
export function clearSelection({ replace = true } = {}): void {
  changeQueryString({ bundle: null, node: null, edge: null, show: null, file: null }, { replace });
}
