import type { SourceContext } from '../../../model/source.ts';
import type { Input } from '../inputs.ts';
import type { DaemonReducer } from '../reduce/reducer.ts';

export type DaemonContext = SourceContext<Input, DaemonReducer>;
