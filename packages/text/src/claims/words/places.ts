const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("");
const CONTINENTS = ["002", "003", "005", "009", "142", "150"];

let regions: ReadonlySet<string> | undefined;

/** Whether a lower-case name is that of a country or continent, which other places lie inside. */
export function isRegion(name: string): boolean {
  regions ??= listRegions();
  return regions.has(name);
}

function listRegions(): ReadonlySet<string> {
  const codes = [
    ...CONTINENTS,
    ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second)),
  ];
  const names = ["en", "pt"].flatMap((locale) => {
    const display = new Intl.DisplayNames(locale, { type: "region", fallback: "none" });
    return codes.flatMap((code) => display.of(code)?.toLowerCase() ?? []);
  });
  return new Set([...names, "us", "usa", "uk", "eu", "england", "scotland", "wales"]);
}
