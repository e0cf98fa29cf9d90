import type { ReactNode } from 'react';
import * as v from 'valibot';
import { ROLES, type Role } from '../../../model/people.ts';
import { Select } from '../../../ui/fields.tsx';

interface RoleSelectProps {
  label: string;
  hideLabel?: boolean;
  role: Role;
  onChange: (role: Role) => void;
}

export function RoleSelect({ role, onChange, ...labelling }: RoleSelectProps): ReactNode {
  return (
    <Select
      {...labelling}
      className="w-32"
      value={role}
      onChange={({ target }) => onChange(v.parse(v.picklist(ROLES), target.value))}
    >
      {ROLES.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </Select>
  );
}
