import { keepNewest } from '../../support/bounded.ts';
import { type Database, nextSerial, timestamp } from '../database.ts';
import { notOk } from '../errors.ts';
import { record } from '../eventLog.ts';
import type { SessionScript } from '../sessionScript.ts';
import type { Question } from '../wire.ts';
import { type Ask, awaitAnswer, requireNewest, settle } from './ask.ts';

const MAX_QUESTIONS = 100;

export type QuestionFields = Partial<Pick<Question, 'text' | 'options' | 'task' | 'askedBy'>>;

/** A question never expires and cannot be withdrawn. It outlives its session and the daemon. */
export interface QuestionAsk extends Ask {
  answerElsewhere(text: string, by?: string): void;
}

export function askQuestion(
  db: Database,
  script: SessionScript,
  fields: QuestionFields,
): QuestionAsk {
  requireNewest(db, 'questions');

  const { text = 'Should guest orders keep their e-mail address?' } = fields;
  const { options = [], task = null, askedBy = null } = fields;
  const { id: sessionId, projectId } = script.session;
  const id = nextSerial(db);

  db.questions.push({
    id,
    projectId,
    sessionId,
    task,
    text,
    options,
    askedBy,
    createdAt: timestamp(db),
    answer: null,
    answeredBy: null,
    answeredAt: null,
    deliveredAt: null,
  });
  keepNewest(db.questions, MAX_QUESTIONS);
  script.emit('question.asked', { id, task, text, options, summary: `question #${id}: ${text}` });

  return {
    id: String(id),
    sessionId,
    answer: awaitAnswer(db, String(id)),
    answerElsewhere: (answer, by = 'cli') => void answerQuestion(db, id, answer, by),
  };
}

/** An unknown id, blank text and a second answer all give 409. */
export function answerQuestion(db: Database, id: number, text: string, by?: string): Question {
  const question = db.questions.find((candidate) => candidate.id === id);
  const answer = text.trim();

  if (!question) throw notOk(409, `no question #${id}`);
  if (question.answer !== null) throw notOk(409, `question #${id} is already answered`);
  if (answer === '') throw notOk(409, 'answer text is required');

  question.answer = answer;
  question.answeredBy = by ?? null;
  question.answeredAt = timestamp(db);
  question.deliveredAt = question.answeredAt;

  const { projectId, sessionId, task } = question;
  const payload = { id, task, answer, by: by ?? null, summary: `answer to #${id}: ${answer}` };
  record(db, { type: 'question.answered', projectId, sessionId, payload });

  settle(db, { askId: String(id), result: 'answered', message: answer, by });
  return question;
}

export function openQuestions(db: Database): Question[] {
  return db.questions.filter((question) => question.answer === null).reverse();
}
