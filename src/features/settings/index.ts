export { describeCompleteness, describeLink } from './linkWords.ts';
