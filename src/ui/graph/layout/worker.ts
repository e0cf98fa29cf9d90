import { expose } from 'comlink';
import { place } from './place.ts';

expose(place);
