import type { ReactNode } from 'react';
import type { ActivityFilter } from '../../model/activity.ts';
import type { Party } from '../../model/item.ts';
import { useActivityFacets } from '../../store/activityLookups.ts';
import { useRows } from '../../store/rows.ts';
import { Select, TextField } from '../../ui/fields.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { changeQueryString } from '../../ui/url.ts';
import { readTime, setTimeRange } from './filterInUrl.ts';
import { TITLES_EVERY_MS } from './useFilter.ts';

interface Choice {
  value: string;
  label: string;
}

export function Filters({ filter }: { filter: ActivityFilter }): ReactNode {
  const links = useRows('links');
  const { agents = [], projects = [], types = [] } = useActivityFacets() ?? {};

  const sources = links.map((link) => ({ value: link.id, label: link.name }));

  return (
    <div className="grid @2xl:grid-cols-4 @6xl:grid-cols-[repeat(5,1fr)_auto_auto] grid-cols-2 gap-x-3 gap-y-2">
      <Menu label="Source" parameter="source" value={filter.source} choices={sources} />
      <AgentMenu value={filter.agent} agents={agents} />
      <Menu label="Project" parameter="project" value={filter.project} choices={plain(projects)} />
      <Menu label="Type" parameter="type" value={filter.type} choices={plain(withStreams(types))} />
      <TextField
        label="Thread"
        mono
        className="@max-6xl:col-span-2"
        value={filter.thread ?? ''}
        onChange={({ target }) => changeQueryString({ thread: target.value }, { replace: true })}
      />
      <Time label="From" at={filter.from} onChange={(from) => setTimeRange(from, filter.to)} />
      <Time label="Before" at={filter.to} onChange={(to) => setTimeRange(filter.from, to)} />
    </div>
  );
}

function AgentMenu({ value, agents }: { value: string | undefined; agents: Party[] }): ReactNode {
  const sessions = useRows('sessions', { everyMs: TITLES_EVERY_MS });
  const titles = new Map(sessions.map(({ key, title }) => [key, title]));

  const choices = agents.map(({ name, agentKey = name }) => ({
    value: agentKey,
    label: titles.get(agentKey) ?? name,
  }));

  return <Menu label="Agent" parameter="agent" value={value} choices={choices} />;
}

interface MenuProps {
  label: string;
  parameter: string;
  value: string | undefined;
  choices: Choice[];
}

function Menu({ label, parameter, value, choices }: MenuProps): ReactNode {
  // A link may name a value that no held event has.
  const missing = value !== undefined && !choices.some((choice) => choice.value === value);
  const sorted = choices.toSorted((a, b) => a.label.localeCompare(b.label));

  return (
    <Select
      label={label}
      value={value ?? ''}
      onChange={({ target }) => changeQueryString({ [parameter]: target.value })}
    >
      <option value="">Any</option>
      {missing && <option value={value}>{value}</option>}
      {sorted.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </Select>
  );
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
      className="@max-2xl:col-span-2"
      value={at === undefined ? '' : formatDateTime(at).replace(' ', 'T')}
      onChange={({ target }) => onChange(readTime(target.value))}
    />
  );
}

function plain(values: string[]): Choice[] {
  return values.map((value) => ({ value, label: value }));
}

/** "deploy" is offered beside "deploy.requested", and matches the whole stream. */
function withStreams(types: string[]): string[] {
  return [...new Set(types.flatMap((type) => [type.split('.')[0] ?? type, type]))];
}
