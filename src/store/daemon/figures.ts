import { useQuery } from '@tanstack/react-query';
import * as v from 'valibot';
import { spendSchema, type Total, totalOf } from '../../sources/swarmd/rest/spend.ts';
import { getConfig } from '../connection.ts';
import { callServer } from '../server.ts';

/* The daemon's figures on the overview. Only numbers are kept of a reply, so nothing needs masking. */

/** The daemon has no paging. A list of this length may have older ones behind it. */
export const MAX_INCIDENTS = 200;

const todaySchema = v.pipe(
  v.pick(spendSchema, ['byModelToday']),
  v.transform(({ byModelToday }) => totalOf(byModelToday)),
);

const countSchema = v.pipe(
  v.array(v.unknown()),
  v.transform((rows) => rows.length),
);

/** What has been spent since the daemon's midnight. */
export function useSpendToday(): Total | null {
  return useFigure('spend', todaySchema, 15_000);
}

export function useOpenIncidentCount(): number | null {
  return useFigure(`incidents?limit=${MAX_INCIDENTS}&open=1`, countSchema, 5000);
}

/** Null while it is not known. */
function useFigure<Figure>(
  route: string,
  schema: v.GenericSchema<unknown, Figure>,
  refetchInterval: number,
): Figure | null {
  const rest = getConfig().swarmd?.rest.replace(/\/?$/, '/');

  const figure = useQuery({
    queryKey: ['swarmd', 'figure', route],
    queryFn: () => callServer(schema, 'GET', `${rest}v1/${route}`),
    enabled: rest !== undefined,
    refetchInterval,
  });

  return figure.isSuccess ? figure.data : null;
}
