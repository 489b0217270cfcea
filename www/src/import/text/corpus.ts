// Turns passages of text into a corpus: a document index and a word index for each token.

import { createReaderMessage } from "../messages.ts";
import { truncateText } from "../truncate.ts";
import type { TextPassage } from "./documents.ts";
import { iterateWords, normalizeText } from "./tokenizer.ts";

export const MAX_TOKENS = 2_000_000;
/** Equal to `MAX_LABELS` in the schema crate. */
export const MAX_DOCUMENTS = 100_000;
/** Only the most frequent words are kept. */
export const MAX_VOCABULARY_SIZE = 20_000;
/** With fewer documents, no word is omitted as rare or as common. */
const MIN_FILTERED_DOCUMENT_COUNT = 10;
/** A common word is in more than this fraction of the documents. */
const COMMON_DOCUMENT_FRACTION = 0.6;
/** Common words are kept if they are over this fraction of the vocabulary, which is then too small to spare them. */
const MAX_COMMON_VOCABULARY_FRACTION = 0.25;
/** Rare words, which are in one document only, are kept if they are over this fraction of the tokens. */
const MAX_RARE_TOKEN_FRACTION = 0.6;
const MAX_NAME_LENGTH = 60;
const PROGRESS_INTERVAL = 50_000;

export interface WordFilter {
  keepsStopWords?: boolean;
  keepsRareWords?: boolean;
  keepsCommonWords?: boolean;
  /** Further stop words, as the user typed them. */
  omittedWords?: string;
}

export interface Corpus {
  documentNames: string[];
  /** In descending order of frequency. */
  vocabulary: string[];
  /** Each token's document and word. */
  columns: [Float64Array, Float64Array];
  /** The index of each token's passage. */
  passageIndices: Uint32Array;
  emptyDocumentCount: number;
  /** The omitted ones, in descending order of frequency. */
  commonWords: string[];
  rareWordCount: number;
}

interface WordEntry {
  word: string;
  tokenCount: number;
  documentCount: number;
  lastDocument: number;
  /** In the vocabulary, unless the word is omitted. */
  index?: number;
}

/** The indices of the passages of each document, by its name. */
function groupPassages(passages: TextPassage[]): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const [index, { name }] of passages.entries()) {
    if (!groups.get(name)?.push(index)) groups.set(name, [index]);
    if (groups.size > MAX_DOCUMENTS) throw createReaderMessage("too-many-documents", { limit: MAX_DOCUMENTS });
  }
  return groups;
}

/** Splits `entries` into the vocabulary and the common words, both in descending order of frequency. */
function selectVocabulary(entries: WordEntry[], documentCount: number, filter: WordFilter): WordEntry[][] {
  const countTokens = (subset: WordEntry[]): number => subset.reduce((sum, { tokenCount }) => sum + tokenCount, 0);
  const isRare = (entry: WordEntry): boolean => entry.documentCount === 1;
  const isCommon = (entry: WordEntry): boolean => entry.documentCount > COMMON_DOCUMENT_FRACTION * documentCount;
  let kept = entries.sort((left, right) => right.tokenCount - left.tokenCount);
  let common: WordEntry[] = [];
  if (documentCount >= MIN_FILTERED_DOCUMENT_COUNT) {
    const hasFewRare = countTokens(kept.filter(isRare)) <= MAX_RARE_TOKEN_FRACTION * countTokens(kept);
    if (!filter.keepsRareWords && hasFewRare) kept = kept.filter((entry) => !isRare(entry));
    if (!filter.keepsCommonWords && kept.filter(isCommon).length <= MAX_COMMON_VOCABULARY_FRACTION * kept.length) {
      common = kept.filter(isCommon);
      kept = kept.filter((entry) => !isCommon(entry));
    }
  }
  return [kept.slice(0, MAX_VOCABULARY_SIZE), common];
}

/** A label is one line, and never empty. */
const toLabel = (name: string): string => truncateText(name, MAX_NAME_LENGTH).replace(/\s+/g, " ").trim() || "–";

/** Throws a `Message` as soon as a limit is exceeded, or if no word is left. */
export function createCorpus(
  passages: TextPassage[],
  filter: WordFilter,
  onProgress: (fraction: number) => void,
): Corpus {
  const groups = groupPassages(passages);
  const omittedText = filter.omittedWords ?? "";
  const omitted = new Set([...iterateWords(omittedText, "keep"), ...normalizeText(omittedText).split(/[\s,、]+/)]);
  const entries = new Map<string, WordEntry>();
  const tokens: WordEntry[] = [];
  const tokenDocuments: number[] = [];
  const tokenPassages: number[] = [];
  for (const [document, passageIndices] of [...groups.values()].entries()) {
    for (const passageIndex of passageIndices) {
      for (const word of iterateWords(passages[passageIndex].text, filter.keepsStopWords ? "keep" : "omit")) {
        if (omitted.has(word)) continue;
        const entry = entries.get(word) ?? { word, tokenCount: 0, documentCount: 0, lastDocument: -1 };
        if (entry.tokenCount++ === 0) entries.set(word, entry);
        if (entry.lastDocument !== document) entry.documentCount++;
        entry.lastDocument = document;
        tokenDocuments.push(document);
        tokenPassages.push(passageIndex);
        if (tokens.push(entry) > MAX_TOKENS) throw createReaderMessage("too-many-words", { limit: MAX_TOKENS });
        if (tokens.length % PROGRESS_INTERVAL === 0) onProgress(document / groups.size);
      }
    }
  }
  const [vocabulary, common] = selectVocabulary([...entries.values()], groups.size, filter);
  if (vocabulary.length === 0) throw createReaderMessage("no-words", {});
  for (const [index, entry] of vocabulary.entries()) entry.index = index;
  const isKept = (_: unknown, token: number): boolean => tokens[token].index !== undefined;
  const documents = tokenDocuments.filter(isKept);
  return {
    documentNames: [...groups.keys()].map(toLabel),
    vocabulary: vocabulary.map(({ word }) => word),
    columns: [new Float64Array(documents), new Float64Array(tokens.filter(isKept).map(({ index }) => index as number))],
    passageIndices: new Uint32Array(tokenPassages.filter(isKept)),
    emptyDocumentCount: groups.size - new Set(documents).size,
    commonWords: common.map(({ word }) => word),
    rareWordCount: entries.size - vocabulary.length - common.length,
  };
}
