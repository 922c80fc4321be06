import MarkdownIt, { type Token } from "markdown-it";
import { createElement, Fragment, type ReactNode } from "react";

const markdown = new MarkdownIt();
// No link is followed, so each is shown as it was written, whatever its scheme.
markdown.validateLink = () => true;
markdown.normalizeLink = (url) => url;

/** A skill's Markdown. HTML in it stays text. */
export function Instructions({ body }: { body: string }): ReactNode {
  return (
    <div className="markdown" dir="auto">
      {render(markdown.parse(body, {}).values())}
    </div>
  );
}

/** Takes tokens up to the one that closes the current element. */
function render(tokens: Iterator<Token>): ReactNode {
  const children: ReactNode[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting >= 0; next = tokens.next()) {
    children.push(next.value.nesting > 0 ? element(next.value, render(tokens)) : leaf(next.value));
  }
  return createElement(Fragment, null, ...children);
}

/** An agent reads the source, so a reviewer is shown every address, and nothing is followed or loaded. */
function element(token: Token, children: ReactNode): ReactNode {
  if (token.hidden || token.markup === "autolink") return children;
  if (token.type === "heading_open") return <p className="heading">{children}</p>;
  if (token.type !== "link_open") {
    return createElement(token.tag, { start: token.attrGet("start") ?? undefined }, children);
  }
  return (
    <>
      {children}
      <small> ({spaced(token.attrGet("href"), token.attrGet("title"))})</small>
    </>
  );
}

function leaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return render((token.children ?? []).values());
    case "image":
      return (
        <small>Image: {spaced(token.content, token.attrGet("src"), token.attrGet("title"))}</small>
      );
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return (
        <pre>
          <code>{token.content}</code>
        </pre>
      );
    case "softbreak":
      return "\n";
    case "hardbreak":
    case "hr":
      return createElement(token.tag);
    default:
      return token.content;
  }
}

function spaced(...parts: (string | number | null)[]): string {
  return parts.filter(Boolean).join(" ");
}
