export { TravelBarIfOpen } from './TravelBarIfOpen.tsx';
