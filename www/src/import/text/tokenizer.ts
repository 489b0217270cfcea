// Splits text into normalized words, with `Intl.Segmenter` for the scripts that have no spaces.

import { isStopWord } from "./stop-words.ts";

/** A longer run of letters is a hash or an encoded attachment. */
const MAX_WORD_LENGTH = 40;

/** URLs, e-mail addresses, HTML tags and entities, and the readings that follow kanji in plain text. */
const MARKUP = /https?:\/\/[!-~]+|[\w.+-]{1,64}@[\w.-]+|<\/?[a-z][^<>]{0,200}>|&[a-z]{2,6};|《[ぁ-んー]{1,30}》/g;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}\p{sc=Katakana}])[\p{L}\p{M}\p{N}]){1,100}`;
/**
 * A run of katakana is one word, since the segmenter splits the loanwords that its dictionary lacks. The runs that it
 * does get are short, because its time grows faster than their length.
 */
const RUN = new RegExp(
  String.raw`([${UNSPACED}]{1,200})|[\p{sc=Katakana}][\p{sc=Katakana}ー]{0,99}|${LETTERS}(?:'${LETTERS})?`,
  "gu",
);
const LETTER = /\p{L}/u;
const KANJI = /^\p{sc=Han}$/u;
const PARTICLES = "はがをにのでともへや";

export type StopWordPolicy = "omit" | "keep";

let segmenter: Intl.Segmenter | undefined;

/** Folds case, full-width letters, half-width katakana and apostrophes. */
export const normalizeText = (text: string): string => text.normalize("NFKC").toLowerCase().replaceAll("’", "'");

/** Whether the kanji at `index` of `run` is a noun of its own, and neither an affix nor a verb's stem. */
const isSingleKanjiNoun = (run: string, index: number, end: number): boolean =>
  !KANJI.test(run[index - 1] ?? "") && PARTICLES.includes(run[end] ?? "");

/** The words of `text`, without punctuation, numbers and markup. */
export function* iterateWords(text: string, stopWordPolicy: StopWordPolicy): Generator<string> {
  const keepsAll = stopWordPolicy === "keep";
  for (const [run, unspaced] of normalizeText(text).replace(MARKUP, " ").matchAll(RUN)) {
    if (!unspaced) {
      const word = run.replace(/'s$/, "");
      const isWord = word.length <= MAX_WORD_LENGTH && LETTER.test(word);
      if (isWord && (keepsAll || (word.length > 1 && !isStopWord(word)))) yield word;
      continue;
    }
    segmenter ??= new Intl.Segmenter("ja", { granularity: "word" });
    for (const { segment, index } of segmenter.segment(run)) {
      const isFragment = KANJI.test(segment) && !isSingleKanjiNoun(run, index, index + segment.length);
      if (LETTER.test(segment) && (keepsAll || !(isFragment || isStopWord(segment)))) yield segment;
    }
  }
}
