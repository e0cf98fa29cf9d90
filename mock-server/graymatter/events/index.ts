export * from './envelope.ts';
export * from './legacy.ts';
export * from './requests.ts';
