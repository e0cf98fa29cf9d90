import clsx from 'clsx';
import { type ComponentProps, type ReactNode, useId } from 'react';

/** 16 px on a phone, where anything smaller makes the browser zoom in. */
const BOX =
  'min-h-11 w-full min-w-0 border-2 border-line bg-panel px-3 text-[1rem] text-text ' +
  'sm:min-h-9 sm:text-body';

interface Labelled {
  label: ReactNode;
  /** The label is for screen readers only, as in a toolbar. */
  hideLabel?: boolean;
  hint?: ReactNode;
  /** Goes on the wrapper, to size and place the field. */
  className?: string;
}

interface Wiring {
  id: string;
  'aria-describedby': string | undefined;
}

function Field(props: Labelled & { children: (wiring: Wiring) => ReactNode }): ReactNode {
  const { label, hideLabel, hint, className, children } = props;
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;

  return (
    <div className={clsx('relative flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : 'wrap-anywhere text-muted'}>
        {label}
      </label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField(props: Labelled & ComponentProps<'input'> & Mono): ReactNode {
  const { label, hideLabel, hint, className, mono, ...input } = props;

  return (
    <Field {...{ label, hideLabel, hint, className }}>
      {(wiring) => <input {...wiring} {...literal(mono)} {...input} className={boxOf(mono)} />}
    </Field>
  );
}

export function TextArea(props: Labelled & ComponentProps<'textarea'> & Mono): ReactNode {
  const { label, hideLabel, hint, className, mono, ...area } = props;
  const look = clsx(boxOf(mono), 'py-2');

  return (
    <Field {...{ label, hideLabel, hint, className }}>
      {(wiring) => <textarea rows={3} {...wiring} {...literal(mono)} {...area} className={look} />}
    </Field>
  );
}

export function Select(props: Labelled & ComponentProps<'select'>): ReactNode {
  const { label, hideLabel, hint, className, ...select } = props;

  return (
    <Field {...{ label, hideLabel, hint, className }}>
      {(wiring) => <select {...wiring} {...select} className={clsx(BOX, 'truncate')} />}
    </Field>
  );
}

/** A checkbox, or with `type="radio"` a radio button. The whole label is the target. */
export function Check(props: { label: ReactNode } & ComponentProps<'input'>): ReactNode {
  const { label, className, ...input } = props;

  return (
    <label
      className={clsx('flex min-h-11 cursor-pointer items-center gap-2.5 sm:min-h-9', className)}
    >
      <input type="checkbox" {...input} className="size-5 shrink-0 accent-control" />
      <span className="wrap-anywhere min-w-0">{label}</span>
    </label>
  );
}

interface Mono {
  /** For ids, keys and commands: fixed width, and no help from the keyboard. */
  mono?: boolean;
}

function boxOf(mono: boolean | undefined): string {
  return clsx(BOX, mono && 'font-mono');
}

function literal(mono: boolean | undefined): Record<string, string | boolean> {
  if (!mono) return {};
  return { autoCapitalize: 'off', autoCorrect: 'off', autoComplete: 'off', spellCheck: false };
}

/** The options of a `Select` or a `datalist`, from values and their labels. */
export function Options({ of }: { of: Iterable<readonly [string | number, string]> }): ReactNode {
  return [...of].map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}
