import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testConfig } from '../../model/testing/harness.ts';
import { type Recording, readRecording, writeRecording } from './recording.ts';

const recording: Recording = {
  from: 1000,
  to: 3000,
  config: testConfig({ graymatter: {} }),
  unreadable: 0,
  entries: [
    { at: 1000, source: 'graymatter', link: 'live' },
    { at: 2000, source: 'graymatter', input: { text: 'line\nbreak \u2028 é' } },
    { at: 3000, source: 'graymatter', gap: { from: 2100, to: 2900, reason: 'Cut.' } },
  ],
};

const lines = writeRecording(recording);
const text = lines.join('');

describe('a recording', () => {
  it.each([
    ['as written', text],
    ['with Windows line ends', text.replaceAll('\n', '\r\n')],
    ['with a byte order mark', `\ufeff${text}`],
    ['with blank lines', `\n${text.replaceAll('\n', '\n\n')}`],
    ['with no last line end', text.trimEnd()],
    [
      'with settings that a later release added',
      text.replaceAll(/"(config|guardrails)":{/g, '$&"new":1,'),
    ],
  ])('reads the same %s', (_name, saved) => {
    expect(readRecording(saved)).toEqual({ ok: true, recording, needsRemasking: false });
  });

  it.each([
    ['within a line', text.slice(0, -20)],
    ['at the end of a line', lines.slice(0, -1).join('')],
  ])('that was cut %s opens, and says how much is missing', (_name, cut) => {
    expect(readRecording(cut)).toMatchObject({
      recording: { entries: recording.entries.slice(0, 2), unreadable: 1 },
    });
  });

  it('with a later one joined to it counts the lines that it cannot play', () => {
    const later = writeRecording({
      ...recording,
      to: 5000,
      entries: [{ ...recording.entries[0], at: 4000 }],
    });

    expect(readRecording(text + later.join('')).recording).toEqual({ ...recording, unreadable: 2 });
  });

  it('that is made from a damaged one still says how much is missing', () => {
    const damaged = readRecording(text.slice(0, -20)).recording;
    expect(readRecording(writeRecording(damaged).join('')).recording.unreadable).toBe(1);
  });

  it.each([
    ['{"time":"2026-06-02T10:00:00Z"}\n', 'not a Swarmdeck recording'],
    ['\n', 'is empty'],
    [`[${lines.join(',')}]`, 'one value a line'],
    [JSON.stringify(JSON.parse(lines[0]), null, 2), 'one value a line'],
    [`\`\`\`json\n${text}\`\`\``, 'nothing around them'],
    [text.replace('"version":1', '"version":2'), 'format version 2'],
    [text.replace('"to":3000', '"to":1'), 'ends before it starts'],
    [text.replace('"entries":3', '"entries":1e999'), 'damaged at entries'],
  ])('that cannot be read is refused with the cause', (saved, cause) => {
    expect(readRecording(saved)).toEqual({ ok: false, reason: expect.stringContaining(cause) });
  });

  it("leaves out the backends' addresses", () => {
    const config = testConfig({
      graymatter: {
        backend: 'https://private.example',
        sockets: ['wss://private.example/swarm'],
      },
      swarmd: { backend: 'http://private.example' },
    });

    expect(writeRecording({ ...recording, config }).join('')).not.toContain('private');
  });

  it('keeps its good entries whatever else is among them', () => {
    const property = fc.property(fc.string(), (junk) => {
      const read = readRecording([lines[0], `${junk}\n`, ...lines.slice(1)].join(''));
      expect(read).toMatchObject({ recording: { entries: recording.entries } });
    });

    fc.assert(property, { seed: 7 });
  });
});
