import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Answer } from '../inBrowser/answers.ts';

/** Gives the page one real input, and returns the ms until its answer has been drawn. */
export async function timeAnswer(
  page: Page,
  answer: Answer,
  act: () => Promise<unknown>,
): Promise<number> {
  await page.evaluate((expected) => probes.expectAnswer(expected), answer);
  await act();

  return page.evaluate(() => probes.answered());
}

/** The same for many inputs, at an uneven pace that cannot fall into step with the page's timers. */
export async function timeAnswers(
  page: Page,
  answer: Answer,
  count: number,
  act: (index: number) => Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];

  for (let index = 0; index < count; index += 1) {
    times.push(await timeAnswer(page, answer, () => act(index)));
    await sleep(30 + ((index * 37) % 90));
  }

  return times;
}

/** Types a text into the focused field and deletes it again, over and over. */
export function typeAndDelete(page: Page, text: string): (index: number) => Promise<void> {
  return (index) => page.keyboard.press(text[index % (2 * text.length)] ?? 'Backspace');
}
