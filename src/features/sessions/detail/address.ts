import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { Stored } from '../../../sessions/stored.ts';
import { type SessionAddress, useStored } from '../../../store/sessions.ts';

/** The session whose transcript is being drawn. */
export const AddressContext = createContext<SessionAddress>({ source: 'swarmd', id: '' });

export function useStoredParts(seq: number): UseQueryResult<Stored> {
  return useStored(use(AddressContext), seq);
}
