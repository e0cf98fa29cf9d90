export { StackedBars } from './StackedBars.tsx';
export { type ChartSeries, MAX_SERIES } from './series.ts';
