import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { Check, Options, Select, TextField } from './fields.tsx';
import { changeQueryString, useQueryString } from './url.ts';

interface FilterBarProps {
  searchLabel: string;
  /** A button that is never folded away. */
  action?: ReactNode;
  children: ReactNode;
}

/** A search box whose text is the URL's `q`, then other filters, which a phone folds away. */
export function FilterBar({ searchLabel, action, children }: FilterBarProps): ReactNode {
  const params = useQueryString();
  const [unfolded, setUnfolded] = useState(() => [...params.keys()].some((name) => name !== 'q'));

  return (
    <search className="mb-2 flex flex-wrap items-center gap-2">
      <TextField
        type="search"
        label={searchLabel}
        hideLabel
        placeholder={searchLabel}
        className="flex-[3_1_11rem]"
        value={params.get('q') ?? ''}
        onChange={({ target }) => changeQueryString({ q: target.value }, { replace: true })}
      />
      <Button
        small
        tone="quiet"
        className="sm:hidden"
        aria-expanded={unfolded}
        onClick={() => setUnfolded(!unfolded)}
      >
        Filters
      </Button>
      <div className={clsx('contents', !unfolded && 'max-sm:hidden')}>{children}</div>
      {action}
    </search>
  );
}

/** A checkbox that sets one of the URL's parameters to a fixed value. */
export function FlagFilter(props: { name: string; value: string; label: string }): ReactNode {
  const { name, value, label } = props;

  return (
    <Check
      label={label}
      className="px-1"
      checked={useQueryString().get(name) === value}
      onChange={({ target }) => changeQueryString({ [name]: target.checked ? value : null })}
    />
  );
}

interface ChoiceProps {
  /** The URL's parameter. */
  name: string;
  label: string;
  /** What the choice reads while the parameter is not set. */
  unset: string;
  /** Labels by value. */
  choices: ReadonlyMap<string, string>;
  /** Default: the parameter's value. */
  value?: string;
  hideLabel?: boolean;
  className?: string;
}

/** A choice kept in the URL. A value from a link shows even if it is not among the choices. */
export function Choice({ name, unset, choices, value, ...field }: ChoiceProps): ReactNode {
  const inUrl = useQueryString().get(name);
  const chosen = value ?? inUrl ?? '';

  return (
    <Select
      {...field}
      value={chosen}
      onChange={({ target }) => changeQueryString({ [name]: target.value })}
    >
      <option value="">{unset}</option>
      {chosen && !choices.has(chosen) && <option value={chosen}>{chosen}</option>}
      <Options of={choices} />
    </Select>
  );
}

/** A choice that stands in a `FilterBar`. */
export function ChoiceFilter({ className, ...rest }: ChoiceProps): ReactNode {
  return <Choice {...rest} hideLabel className={clsx('flex-[1_1_8rem] sm:max-w-48', className)} />;
}
