import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Slugger from 'github-slugger';
import { marked, type Token } from 'marked';
import { ROOT } from '../../scripts/lib/run.js';

/** Every token of a Markdown file, nested ones included, in reading order. */
export function tokensOf(path: string) {
  const tokens: Token[] = [];

  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, path), 'utf8')), (token) => {
    tokens.push(token);
  });

  return tokens;
}

/** The anchors that GitHub gives to a file's headings. */
export function anchorsOf(path: string) {
  const slugger = new Slugger();
  return tokensOf(path).flatMap(({ type, text }) => (type === 'heading' ? slugger.slug(text) : []));
}

/** The text of each code block, with its language and the heading above it. */
export function codeBlocksOf(path: string) {
  let heading = '';

  return tokensOf(path).flatMap(({ type, text, lang }) => {
    if (type === 'heading') heading = text;
    return type === 'code' ? { heading, lang, text } : [];
  });
}
