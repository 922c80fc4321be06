import MarkdownIt, { type Env, type Token } from "markdown-it";

export interface Heading {
  depth: number;
  /** Without Markdown marks. */
  text: string;
}

/** A heading, paragraph, list, table or fence at the top level of a document. */
export interface Block {
  line: number;
  markdown: string;
  heading?: Heading;
}

/** A stretch that a reader of the page wouldn't see. */
export interface Hidden {
  line: number;
  kind: "comment" | "script";
}

/** All of a document's text is in one of the two, apart from horizontal rules. */
export interface Outline {
  blocks: Block[];
  hidden: Hidden[];
}

// Only headings need their inline marks parsed, and that is most of the cost.
const markdownBlocks = new MarkdownIt({ html: true }).disable("inline");
const mdxBlocks = new MarkdownIt().disable(["inline", "code"]);
const inline = new MarkdownIt({ html: true });

/** Keeps only the tokens that are read here. All those of a long list or table take hundreds of times its size. */
class SparingState extends markdownBlocks.block.State {
  override push(type: string, tag: string, nesting: Token["nesting"]): Token {
    const isHeadingText = type === "inline" && this.tokens.at(-1)?.type === "heading_open";
    const token = super.push(type, tag, nesting);
    const opensTopBlock = token.level === 0 && nesting >= 0;
    if (!opensTopBlock && !isHeadingText && type !== "fence" && type !== "code_block")
      this.tokens.pop();
    return token;
  }
}
markdownBlocks.block.State = mdxBlocks.block.State = SparingState;

const COMMENT_ENDS: Record<string, string> = { "<!--": "-->", "%%": "%%", "{/*": "*/}" };
const NAME = String.raw`[\w$]+`;
const IMPORT = String.raw`import\s+(?:(?:${NAME},?\s+)?(?:\{[^{}]*\}\s*|\* as ${NAME}\s+)?from\s*)?['"][^'"\n]+['"](?: with \{.*\})?`;
const DECLARATION = String.raw`(?:const|let|var)\s+(?:${NAME}\s*[=:]|[{[])|(?:async\s+)?function[\s*]*(?:${NAME}\s*)?\(|class\s[\w$. ]*\{`;
const EXPORT = String.raw`export\s+(?:[{*]|(?:default\s+)?(?:${DECLARATION})|default\s+(?:[({[<]|[\w$.]+(?:[;(\n]|$)))`;
/** A sentence may begin with "import" or "export" too, so the rest must be JavaScript's. */
const MDX_SCRIPT = new RegExp(String.raw`^(?:${IMPORT} *(?:[;\n]|//|$)|${EXPORT})`);
/** Docusaurus reads `.md` as MDX too. There, an `export` is more likely the shell's. */
const IMPORTS = new RegExp(String.raw`^(?:${IMPORT};?\s*)+$`);
/** The definition of a link that leads nowhere, as in `[//]: # (a note)`. */
const LINK_COMMENT = /^ {0,3}\[[^\]]+\]: *(?:#|<>) +[("'].*[)"']\s*$/;

/** Lines must end with `\n`, and are counted from 1. */
export function outlineOf(document: string, format: "markdown" | "mdx" = "markdown"): Outline {
  const { text, hidden } = withoutLinkComments(withoutComments(document, format), format);
  const blocks: Block[] = [];
  const all = blocksOf(text, format);
  const isScript = format === "mdx" ? MDX_SCRIPT : IMPORTS;
  let scriptEnd = -1;
  let ends: number[] | undefined;
  for (const [index, block] of all.entries()) {
    if (index <= scriptEnd) continue;
    if (isScript.test(block.markdown)) {
      hidden.push({ line: block.line, kind: "script" });
      scriptEnd = (ends ??= scriptEnds(all))[index] ?? index;
    } else blocks.push(block);
  }
  return { blocks, hidden: hidden.sort((a, b) => a.line - b.line) };
}

function parse(text: string, format: string, env: Env = {}): Token[] {
  return (format === "mdx" ? mdxBlocks : markdownBlocks).parse(text, env);
}

/** The document is cut at the blocks' edges, so lines with no token, as a link's definition, stay. */
function blocksOf(text: string, format: string): Block[] {
  const lines = text.split("\n");
  const env: Env = {};
  const tokens = parse(text, format, env);
  const blocks: Block[] = [];
  let next = 0;
  const takeUntil = (end: number, heading?: Heading): void => {
    while (next < end && !lines[next]?.trim()) next++;
    const markdown = lines.slice(next, end).join("\n").trimEnd();
    if (markdown) blocks.push({ line: next + 1, markdown, ...(heading && { heading }) });
    next = end;
  };
  for (const [index, { level, map, type, tag }] of tokens.entries()) {
    if (level > 0 || !map) continue;
    takeUntil(map[0]);
    if (type === "hr") next = map[1];
    else if (type !== "heading_open") takeUntil(map[1]);
    else {
      const marked = inline.parseInline(tokens[index + 1]?.content ?? "", env);
      takeUntil(map[1], {
        depth: Number(tag[1]),
        text: plain(marked).replaceAll(/\s+/g, " ").trim(),
      });
    }
  }
  takeUntil(lines.length);
  return blocks;
}

function plain(tokens: Token[]): string {
  const textOf = ({ type, children, content }: Token): string => {
    if (children) return plain(children);
    if (type.endsWith("break")) return " ";
    return type === "html_inline" ? "" : content;
  };
  return tokens.map(textOf).join("");
}

/**
 * A component's definition goes on past blank lines, until its brackets close. For each block, this
 * gives the one in which they do, unless a heading comes first.
 */
function scriptEnds(blocks: Block[]): number[] {
  const ends: number[] = [];
  let waiting: { start: number; openBefore: number }[] = [];
  let open = 0;
  for (const [index, { markdown, heading }] of blocks.entries()) {
    if (heading) waiting = [];
    waiting.push({ start: index, openBefore: open });
    for (const [bracket] of markdown.matchAll(/[{}()[\]]/g)) {
      open += "{([".includes(bracket) ? 1 : -1;
    }
    const closed = waiting.findLastIndex(({ openBefore }) => openBefore < open) + 1;
    for (const { start } of waiting.splice(closed)) ends[start] = index;
  }
  return ends;
}

interface Visible {
  text: string;
  hidden: Hidden[];
}

/** Removes HTML's, Obsidian's and MDX's comments outside code. The other lines keep their numbers. */
function withoutComments(text: string, format: string): Visible {
  const hidden: Hidden[] = [];
  if (!/<!--|%%|\{\/\*/.test(text)) return { text, hidden };
  const isCode = codeLines(text, format);
  // `100%%` and `%%NAME%%` belong to format strings and templates.
  const marks = /\n|\\[^\n]|`+|<!--|%%[A-Z_\d]+%%|(?<![\d%])%%|\{\/\*/g;
  const blankLine = /\n[ \t]*(\n|$)|$/g;
  const indent = /(?:>|[^\S\n])*/y;
  const indentEndAt = (at: number): number => {
    indent.lastIndex = at;
    return at + (indent.exec(text)?.[0].length ?? 0);
  };
  let [kept, from, line, indentEnd, paragraphEnd] = ["", 0, 0, indentEndAt(0), -1];
  // Each of many marks that never close would otherwise search the rest of the text again.
  const closers = new Map<string, number>();
  const next = (closer: string, at: number): number => {
    const known = closers.get(closer);
    if (known === undefined || (known >= 0 && known < at))
      closers.set(closer, text.indexOf(closer, at));
    return closers.get(closer) ?? -1;
  };

  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const [mark, start, after] = [found[0], found.index, marks.lastIndex];
    if (mark === "\n") [line, indentEnd] = [line + 1, indentEndAt(after)];
    const isSpan = mark.startsWith("`");
    const closer = isSpan ? mark : COMMENT_ENDS[mark];
    if (!closer || isCode.has(line)) continue;
    if (paragraphEnd < start) {
      blankLine.lastIndex = start;
      paragraphEnd = blankLine.exec(text)?.index ?? text.length;
    }
    const opensBlock = !isSpan && start === indentEnd;
    const closerAt = next(closer, after);
    const closedAt = opensBlock || closerAt + closer.length <= paragraphEnd ? closerAt : -1;
    // Browsers and Obsidian hide all that follows a comment that is left open.
    const runsToEnd = opensBlock && (mark === "<!--" || (mark === "%%" && text[after] === "\n"));
    if (closedAt < 0 && !runsToEnd) continue;
    // In "%%i and %%j" the second mark begins a word as the first does, and closes nothing.
    const beginsWord = (at: number): boolean => /^\W%%[a-z~]/i.test(text.slice(at - 1, at + 3));
    if (mark === "%%" && /\S/.test(text[after] ?? "") && beginsWord(closedAt)) continue;

    const end = closedAt < 0 ? text.length : closedAt + closer.length;
    const lineEnds = text.slice(start, end).replaceAll(/[^\n]+/g, "");
    if (!isSpan) {
      hidden.push({ line: line + 1, kind: "comment" });
      kept += text.slice(from, start) + lineEnds;
      from = end;
    }
    line += lineEnds.length;
    marks.lastIndex = end;
  }
  return { text: kept + text.slice(from), hidden };
}

function withoutLinkComments({ text, hidden }: Visible, format: string): Visible {
  const lines = text.split("\n");
  if (!lines.some((line) => LINK_COMMENT.test(line))) return { text, hidden };
  const isCode = codeLines(text, format);
  for (const [index, line] of lines.entries()) {
    if (isCode.has(index) || !LINK_COMMENT.test(line)) continue;
    hidden.push({ line: index + 1, kind: "comment" });
    lines[index] = "";
  }
  return { text: lines.join("\n"), hidden };
}

function codeLines(text: string, format: string): Set<number> {
  const lines = new Set<number>();
  // A fence directly below an HTML tag is no token of its own, but is meant as code all the same.
  for (const readAs of new Set([format, "mdx"])) {
    for (const { type, map, content } of parse(text, readAs)) {
      const isIndentedCode = type === "code_block" && !/^\s*(<!--|%%)/.test(content);
      if (!map || !(type === "fence" || isIndentedCode)) continue;
      for (let line = map[0]; line < map[1]; line++) lines.add(line);
    }
  }
  return lines;
}
