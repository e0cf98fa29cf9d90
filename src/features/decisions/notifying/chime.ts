const NOTE_SECONDS = 0.14;
const VOLUME = 0.15;

/** In hertz: two rising notes for a request, and a longer see-saw for an alarm. */
const TUNES = { request: [660, 880], alarm: [880, 587, 880, 587] };

let audio: AudioContext | undefined;

/** Browsers keep a page silent until it has been clicked or typed in. */
export function canChime(): boolean {
  return navigator.userActivation.hasBeenActive;
}

export function chime(tune: keyof typeof TUNES): void {
  audio ??= new AudioContext();

  for (const [index, frequency] of TUNES[tune].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency });
    const fade = new GainNode(audio);

    fade.gain.setValueAtTime(VOLUME, start).linearRampToValueAtTime(0, start + NOTE_SECONDS);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  }
}
