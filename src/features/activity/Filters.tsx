import type { ReactNode } from 'react';
import type { ActivityFilter } from '../../model/activity.ts';
import type { Party } from '../../model/item.ts';
import { useActivityFacets } from '../../store/activityLookups.ts';
import { useRows } from '../../store/rows.ts';
import { TextField } from '../../ui/fields.tsx';
import { Choice } from '../../ui/filters.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { changeQueryString } from '../../ui/url.ts';
import { readTime, setTimeRange } from './filterInUrl.ts';
import { TITLES_EVERY_MS } from './useFilter.ts';

/** A value and its label. */
type Option = readonly [string, string];

export function Filters({ filter }: { filter: ActivityFilter }): ReactNode {
  const links = useRows('links');
  const { agents = [], projects = [], types = [] } = useActivityFacets() ?? {};

  const sources = links.map((link) => [link.id, link.name] as const);

  return (
    <div className="grid @2xl:grid-cols-4 @6xl:grid-cols-[repeat(5,1fr)_auto_auto] grid-cols-2 gap-x-3 gap-y-2">
      <Menu label="Source" name="source" value={filter.source ?? ''} options={sources} />
      <AgentMenu agents={agents} />
      <Menu label="Project" name="project" options={plain(projects)} />
      <Menu label="Type" name="type" options={plain(withStreams(types))} />
      <TextField
        label="Thread"
        mono
        className="@max-6xl:col-span-full"
        value={filter.thread ?? ''}
        onChange={({ target }) => changeQueryString({ thread: target.value }, { replace: true })}
      />
      <Time label="From" at={filter.from} onChange={(from) => setTimeRange(from, filter.to)} />
      <Time label="Before" at={filter.to} onChange={(to) => setTimeRange(filter.from, to)} />
    </div>
  );
}

function AgentMenu({ agents }: { agents: Party[] }): ReactNode {
  const sessions = useRows('sessions', { everyMs: TITLES_EVERY_MS });
  const titles = new Map(sessions.map(({ key, title }) => [key, title]));

  const options = agents.map(
    ({ name, agentKey = name }): Option => [agentKey, titles.get(agentKey) ?? name],
  );

  return <Menu label="Agent" name="agent" options={options} />;
}

interface MenuProps {
  label: string;
  name: string;
  value?: string;
  options: Option[];
}

function Menu({ options, ...choice }: MenuProps): ReactNode {
  const sorted = options.toSorted(([, one], [, other]) => one.localeCompare(other));
  return <Choice {...choice} unset="Any" choices={new Map(sorted)} />;
}

interface TimeProps {
  label: string;
  at: number | undefined;
  onChange: (at: number | undefined) => void;
}

function Time({ label, at, onChange }: TimeProps): ReactNode {
  return (
    <TextField
      label={label}
      type="datetime-local"
      step={1}
      className="@max-6xl:col-span-2"
      value={at === undefined ? '' : formatDateTime(at).replace(' ', 'T')}
      onChange={({ target }) => onChange(readTime(target.value))}
    />
  );
}

function plain(values: string[]): Option[] {
  return values.map((value) => [value, value]);
}

/** "deploy" is offered beside "deploy.requested", and matches the whole stream. */
function withStreams(types: string[]): string[] {
  return [...new Set(types.flatMap((type) => [type.split('.')[0] ?? type, type]))];
}
