import MarkdownIt, { type Token } from "markdown-it";

export interface Block {
  readonly role: "heading" | "body" | "cell";
  /** Without Markdown marks, except for the backticks around code. */
  readonly text: string;
}

// Parsing costs by the line, and prose of the greatest length allowed has fewer than this.
const MAX_LINES = 1000;
const FRONT_MATTER = /^---[ \t]*\n(?=[\w-]+:)([^]*?)\n---[ \t]*(?:\n|$)/;
const HTML_TAG =
  /^<(?:!--|\/|(?:a|b|br|code|details|div|em|h\d|i|img|kbd|li|p|span|strong|sub|summary|sup|ul)[\s/>])/i;
const SHORTCODE_OR_TOGGLE = /\{\{[<%][^{}]{0,200}[%>]\}\}|<summary>[^<]{0,80}<\/summary>/g;

// Most memories aren't Markdown, so an indent, a backslash or `[PERSON]: hi` is plain text.
const lenient = new MarkdownIt({ html: true, maxNesting: 12 }).disable([
  "code",
  "entity",
  "escape",
  "html_block",
  "reference",
]);

const standard = new MarkdownIt();

/** The text that a reader would see, without front matter, fenced code or images. */
export function markdownBlocks(content: string): Block[] {
  const source = content
    .trim()
    .split(/\r\n?|\n/, MAX_LINES)
    .join("\n");
  const tokens = lenient.parse(
    source.replace(FRONT_MATTER, "").replace(SHORTCODE_OR_TOGGLE, ""),
    {},
  );
  return tokens.flatMap((token, at) =>
    token.type === "inline"
      ? [
          {
            role: roleAfter(tokens[at - 1]),
            text: (token.children ?? []).map(visibleText).join(""),
          },
        ]
      : [],
  );
}

export function frontMatterTitle(content: string): string | undefined {
  const fields = FRONT_MATTER.exec(content.trim().replaceAll("\r\n", "\n"))?.[1] ?? "";
  return /^title:[ \t]*(["']?)(\S.*)\1$/m.exec(fields)?.[2];
}

/** The targets of links and images, each with the line, from 0, at which its paragraph begins. */
export function linksIn(document: string): { target: string; line: number }[] {
  let line = 0;
  return standard.parse(document, {}).flatMap((block) => {
    line = block.map?.[0] ?? line;
    return (block.children ?? [])
      .map((token) => ({
        target: String(token.attrGet("href") ?? token.attrGet("src") ?? ""),
        line,
      }))
      .filter(({ target }) => target !== "");
  });
}

function roleAfter(opening: Token | undefined): Block["role"] {
  if (opening?.type === "heading_open") return "heading";
  return opening?.type === "td_open" || opening?.type === "th_open" ? "cell" : "body";
}

function visibleText(token: Token): string {
  switch (token.type) {
    case "text":
      return token.content;
    case "code_inline":
      return `\`${token.content.replaceAll("`", "")}\``;
    case "softbreak":
    case "hardbreak":
      return "\n";
    case "html_inline":
      // Anything else in angle brackets is a placeholder, such as `<namespace>`.
      return HTML_TAG.test(token.content) ? " " : token.content;
    case "strong_open":
    case "strong_close":
      // `__init__.py` is commoner than bold text written with underscores.
      return token.markup === "__" ? token.markup : "";
    default:
      return "";
  }
}
