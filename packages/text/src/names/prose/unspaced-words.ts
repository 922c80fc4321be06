let segmenter: Intl.Segmenter | undefined;

/** Splits Chinese or Japanese by ICU's dictionary. The cost is quadratic, so pass short runs. */
export function unspacedWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}
