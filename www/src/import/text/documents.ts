// Splits plain text into documents.

export const TEXT_UNITS = ["file", "paragraph", "line", "sentence"] as const;
export type TextUnit = (typeof TEXT_UNITS)[number];

export interface TextPassage {
  text: string;
  /** Passages with the same name form one document. */
  name: string;
}

/** Blank lines that are further apart than this, on average, separate sections. */
const MAX_MEAN_PARAGRAPH_LINES = 20;
/** A single paragraph with at least this many sentences is split into them. */
const MIN_SENTENCE_COUNT = 4;

const SENTENCE_END = /[.!?。！？」』"”)]$/;
const SENTENCE_BOUNDARY = /(?<=[.!?]) (?=[\p{Lu}"“])|(?<=[。！？])(?![」』）。！？])/u;
/** A line break between two Japanese characters is not a space. */
const JAPANESE_LINE_BREAK = /(?<=[\u3001-\u9fff])\n(?=[\u3001-\u9fff])/g;

const listLines = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trim());

const unwrapLines = (text: string): string => text.replace(JAPANESE_LINE_BREAK, "").replaceAll("\n", " ");

function splitText(text: string, unit: TextUnit): string[] {
  const lines = listLines(text);
  if (unit === "line") return lines.filter(Boolean);
  const paragraphs = lines
    .join("\n")
    .trim()
    .split(/\n{2,}/)
    .map(unwrapLines);
  if (unit === "file") return [paragraphs.join(" ")];
  return (unit === "paragraph" ? paragraphs : paragraphs.flatMap((part) => part.split(SENTENCE_BOUNDARY))).filter(
    Boolean,
  );
}

/** Paragraphs where blank lines separate wrapped text, and otherwise lines. */
export function detectUnit(files: TextPassage[]): TextUnit {
  if (files.length > 1) return "file";
  const lines = listLines(files[0].text.trim());
  let lineCount = 0;
  let paragraphCount = 0;
  let wrappedCount = 0;
  for (const [index, line] of lines.entries()) {
    if (!line) continue;
    lineCount++;
    if (!lines[index + 1]) paragraphCount++;
    else if (!SENTENCE_END.test(line)) wrappedCount++;
  }
  if (lineCount === 1) return splitText(files[0].text, "sentence").length >= MIN_SENTENCE_COUNT ? "sentence" : "line";
  const isWrapped = 2 * wrappedCount >= lineCount - paragraphCount;
  return paragraphCount > 1 && isWrapped && lineCount <= MAX_MEAN_PARAGRAPH_LINES * paragraphCount
    ? "paragraph"
    : "line";
}

/** A passage for each document. They are numbered from 1, after the file's name if there are several files. */
export function splitDocuments(files: TextPassage[], unit: TextUnit): TextPassage[] {
  return files.flatMap(({ name, text }) =>
    splitText(text, unit).map((part, index) => {
      const number = String(index + 1);
      if (files.length === 1) return { name: number, text: part };
      return { name: unit === "file" ? name : `${name} ${number}`, text: part };
    }),
  );
}
