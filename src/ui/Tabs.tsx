import clsx from 'clsx';
import type { ReactNode } from 'react';

interface TabsProps<Value extends string> {
  /** Names the group for a screen reader. */
  label: string;
  options: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange: (value: Value) => void;
  className?: string;
}

/** A row of square blocks of which one is chosen: ways to see a view, or a short filter. */
export function Tabs<Value extends string>(props: TabsProps<Value>): ReactNode {
  const { label, options, value, onChange, className } = props;

  return (
    <fieldset aria-label={label} className={clsx('flex min-w-0 flex-wrap gap-1', className)}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className={clsx(
            'lcars edged min-h-11 min-w-11 bg-control px-4 text-ground sm:min-h-9',
            'aria-pressed:bg-text forced-colors:aria-pressed:underline',
          )}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
