// What the import panel shows of a corpus.

import { truncateText } from "../truncate.ts";
import type { Corpus, WordFilter } from "./corpus.ts";
import type { TextPassage, TextUnit } from "./documents.ts";

const PASSAGE_COUNT = 4;
const MAX_EXCERPT_LENGTH = 140;
const MAX_LISTED_WORDS = 14;

/** `row`: the input is a table, with a document in each row. */
export type DocumentUnit = TextUnit | "row";

/** The user's settings for reading text. */
export interface TextSettings extends WordFilter {
  /** If unset, it is detected. */
  unit?: DocumentUnit;
}

export interface CorpusPreview {
  documentCount: number;
  emptyDocumentCount: number;
  vocabularySize: number;
  rareWordCount: number;
  commonWordCount: number;
  /** The most frequent words that were kept, and those that were omitted as common. */
  frequentWords: string[];
  commonWords: string[];
  /** The starts of the first passages. */
  passages: (TextPassage & { words: string[] })[];
}

export function createCorpusPreview(corpus: Corpus, passages: TextPassage[]): CorpusPreview {
  const { vocabulary, columns, passageIndices, commonWords } = corpus;
  const listWords = (passageIndex: number): string[] => {
    const start = Math.max(0, passageIndices.indexOf(passageIndex));
    const words = [...columns[1].subarray(start, start + MAX_LISTED_WORDS)];
    return words.filter((_, offset) => passageIndices[start + offset] === passageIndex).map((word) => vocabulary[word]);
  };
  return {
    documentCount: corpus.documentNames.length,
    emptyDocumentCount: corpus.emptyDocumentCount,
    vocabularySize: vocabulary.length,
    rareWordCount: corpus.rareWordCount,
    commonWordCount: commonWords.length,
    frequentWords: vocabulary.slice(0, MAX_LISTED_WORDS),
    commonWords: commonWords.slice(0, MAX_LISTED_WORDS),
    passages: passages.slice(0, PASSAGE_COUNT).map(({ name, text }, index) => ({
      name: truncateText(name, MAX_EXCERPT_LENGTH),
      text: truncateText(text, MAX_EXCERPT_LENGTH),
      words: listWords(index),
    })),
  };
}
