import { QueryClientProvider } from '@tanstack/react-query';
import type { ComponentType } from 'react';
import { queryClient } from './queryClient.ts';

export function withQueries<Props extends object>(
  Part: ComponentType<Props>,
): ComponentType<Props> {
  return (props) => (
    <QueryClientProvider client={queryClient}>
      <Part {...props} />
    </QueryClientProvider>
  );
}
