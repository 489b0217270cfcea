// Text to a corpus: words, documents, filters, formats and limits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Papa from "papaparse";
import { runJob } from "../../www/src/import/job.ts";
import {
  EXCERPT_TEXT_SETTINGS,
  getExcerptOptions,
  packDataset,
  writeExcerpt,
} from "../../www/src/import/packed-dataset.ts";
import { createCorpus, MAX_DOCUMENTS, MAX_TOKENS } from "../../www/src/import/text/corpus.ts";
import { bundleFiles } from "../../www/src/import/text/file-bundle.ts";
import { iterateWords } from "../../www/src/import/text/tokenizer.ts";
import { createRecordTable, formatWholeTable } from "../../www/src/share/result-table.ts";
import { resolveRepositoryPath } from "../support/server.mjs";

const module = new WebAssembly.Module(readFileSync(resolveRepositoryPath("www/generated/table_bg.wasm")));
const schema = { kind: "count", min: 2, max: 2, preferred: 2, layout: "corpus" };

const readText = (content, settings = {}) =>
  runJob(module, { blob: new Blob([content]), schema, options: {}, ...settings }, () => {});

/** Each document as its name, a colon and its words. */
function formatDocuments({ dataset, readerError, failure }) {
  assert.ok(dataset, failure ?? readerError?.key);
  const [names, vocabulary] = dataset.categories.map((labels) => labels.split("\n"));
  const documents = names.map((name) => `${name}:`);
  for (const [token, document] of dataset.columns[0].entries()) {
    documents[document] += ` ${vocabulary[dataset.columns[1][token]]}`;
  }
  return documents;
}

test("case, width, punctuation, numbers, markup and stop words are folded or left out", () => {
  const split = (text, policy = "omit") => [...iterateWords(text, policy)].join(" ");
  assert.equal(
    split("The CAT’s 3 cats don't <br>eat ＣＯ２, café-au-lait (https://example.org/a?b) or x."),
    "cat cats eat co2 café au lait",
  );
  assert.equal(split("The cat isn't a dog", "keep"), "the cat isn't a dog");
  assert.equal(split("猫がﾍﾞｲｽﾞ統計の本を読んでいます。りんごは東京で買った。"), "猫 ベイズ 統計 りんご 東京");
  assert.equal(split("Кошка спит. 고양이"), "кошка спит 고양이");
  assert.equal(split("__proto__ constructor"), "proto constructor");
});

test("a document is a line, a wrapped paragraph, or a sentence of a single paragraph", async () => {
  const cases = [
    [
      '# Cats, dogs\r\n"Moon, stars\r\n\r\nThe 12.\r\nRice.\r\nSoup.',
      ["1: cats dogs", "2: moon stars", "3:", "4: rice", "5: soup"],
    ],
    ["Cats and\ndogs.\n\n\nMoon and\nstars.\n", ["1: cats dogs", "2: moon stars"]],
    ["東京の天\n気。\n\n大阪の料\n理。", ["1: 東京 天気", "2: 大阪 料理"]],
    ["Cats nap. Dogs bark! Birds sing? Fish swim.", ["1: cats nap", "2: dogs bark", "3: birds sing", "4: fish swim"]],
    ["Cats nap. Dogs bark.", ["1: cats nap dogs bark"]],
  ];
  for (const [text, expected] of cases) assert.deepEqual(formatDocuments(await readText(text)), expected);
  assert.deepEqual(formatDocuments(await readText("Cats\nDogs", { text: { unit: "file", omittedWords: "DOGS" } })), [
    "1: cats",
  ]);
});

test("several files are documents in natural order, each in its own encoding", async () => {
  const tokyoInShiftJis = Uint8Array.of(0x93, 0x8c, 0x8b, 0x9e, 0x82, 0xcc, 0x93, 0x56, 0x8b, 0x43);
  const files = [new File(["Moon\nstars"], "10.txt"), new File([tokyoInShiftJis], "9.txt"), new File([], "9.md")];
  const options = { expectJapanese: true };
  assert.deepEqual(formatDocuments(await readText(bundleFiles(files), { options })), [
    "9:",
    "9 (2): 東京 天気",
    "10: moon stars",
  ]);
  const { readerError } = await readText(bundleFiles([...files, new File(["%PDF-1.7"], "paper.pdf")]));
  assert.deepEqual([readerError.key, readerError.value], ["not-plain-text", "paper"]);
});

test("a table's column of text is found, and a table without one is refused", async () => {
  const csv = 'title,stars,review\nA,5,"Fresh soup, warm bread"\nB,1,\nC,2,"Cold ""rice""\nand salt"\n';
  assert.deepEqual(formatDocuments(await readText(csv)), ["A: fresh soup warm bread", "B:", "C: cold rice salt"]);
  assert.deepEqual(formatDocuments(await readText("document,word\nx,moon\ny,rice\nx,star\n")), [
    "x: moon star",
    "y: rice",
  ]);
  const singleColumn = await readText('text\nThe moon is bright\n"Rice, soup"\nA comet flew by\n', {
    fileName: "a.csv",
  });
  assert.deepEqual(formatDocuments(singleColumn), ["1: moon bright", "2: rice soup", "3: comet flew"]);
  const japanese = await readText("本文\n東京、天気。\n大阪、料理。\n", { fileName: "a.csv" });
  assert.equal(japanese.corpusPreview.passages[0].text, "東京、天気。");
  assert.equal((await readText("species,mass\nAdelie,3\nGentoo,5\n")).readerError.key, "no-text-column");
  assert.equal((await readText("1 2 3\nthe and")).readerError.key, "no-words");
});

test("words in most documents or in only one are left out, unless the user keeps them", () => {
  const passages = Array.from({ length: 12 }, (_, index) => ({
    name: String(index),
    text: `common unique${index} shared${index % 6} shared${(index + 1) % 6}`,
  }));
  const corpus = createCorpus(passages, {}, () => {});
  assert.deepEqual([corpus.commonWords, corpus.rareWordCount, corpus.vocabulary.length], [["common"], 12, 6]);
  assert.equal(
    createCorpus(passages, { keepsRareWords: true, keepsCommonWords: true }, () => {}).vocabulary.length,
    19,
  );
  assert.equal(createCorpus(passages.slice(0, 3), {}, () => {}).columns[0].length, 12);
});

test("results line up with the original documents, in plain text and in a table", async () => {
  const exportRows = async (text) => {
    const { records, dataset } = await readText(text, { options: { keepRecords: true } });
    const [documents] = dataset.columns;
    const results = { names: ["result"], columns: [documents], sourceRows: documents.map((_, row) => row) };
    return Papa.parse([...formatWholeTable(createRecordTable(results, records))].join("").trim()).data;
  };
  assert.deepEqual(await exportRows('Moon, "stars" 🌙.\nThe.\nRice.'), [
    ["document", "text", "result"],
    ["1", 'Moon, "stars" 🌙.', "0"],
    ["2", "The.", ""],
    ["3", "Rice.", "2"],
  ]);
  const rows = await exportRows("doc,text\nx,Moon\ny,Rice\nx,Stars\n");
  assert.deepEqual(rows.map(String), ["doc,text,result", "x,Moon,0", "y,Rice,1", "x,Stars,0"]);
});

test("a stored corpus is readText again as the same tokens", async () => {
  const original = await readText("Moon stars moon.\n猫が東京の天気を見る。\nRice stars.");
  const packed = packDataset(original.dataset);
  const settings = { options: getExcerptOptions(packed), columns: [0, 1], text: EXCERPT_TEXT_SETTINGS };
  assert.deepEqual(formatDocuments(await readText(await writeExcerpt(packed), settings)), formatDocuments(original));
});

test("too many documents or words are refused", () => {
  const passages = Array.from({ length: MAX_DOCUMENTS + 1 }, (_, index) => ({ name: String(index), text: "" }));
  assert.throws(() => createCorpus(passages, {}, () => {}), { key: "too-many-documents" });
  const text = "ab ".repeat(MAX_TOKENS + 1);
  assert.throws(() => createCorpus([{ name: "1", text }], {}, () => {}), { key: "too-many-words" });
});
